package io.filebus.operator.expression;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.ColumnType;
import io.filebus.project.BadValue;
import io.filebus.project.Casts;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.jexl3.JexlException;
import org.apache.commons.jexl3.JexlFeatures;
import org.apache.commons.jexl3.JexlInfo;
import org.apache.commons.jexl3.parser.ASTIdentifier;
import org.apache.commons.jexl3.parser.JexlNode;
import org.apache.commons.jexl3.parser.Parser;

/**
 * Text to syntax, by JEXL's grammar. JEXL only parses: its interpreter, and with it every way to a class, is never used.
 *
 * <p>Names and literals are replaced by placeholders first, because JEXL would read 0.10 as a binary fraction, 010 as
 * octal and a column called {@code size} as an operator.
 */
final class Parsing {
    private static final int MAX_SIGNS = 300;
    private static final int MAX_DEPTH = 50;
    private static final JexlFeatures FEATURES =
            JexlFeatures.createNone().structuredLiteral(true).methodCall(true);
    private static final Set<String> SIGN_WORDS = Set.of("and", "or", "not");
    private static final Pattern COLON = Pattern.compile("\\s*:");
    private static final Pattern PLACEHOLDER = Pattern.compile("_(\\d+)");
    private static final Pattern TOKEN = Pattern.compile("""
            (?<text>(?:'[^']*+')++|(?:"[^"]*+")++)
            |`(?<quoted>[^`]++)`
            |\\$\\{(?<reference>[^{}]*+)}
            |(?<number>\\d++(?<fraction>\\.\\d++)?(?<exponent>[eE][-+]?\\d{1,3})?)
            |(?<word>[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*+)
            |(?<sign>&&|\\|\\||\\?[?:]|[=!][=~^]|[=!]\\$(?!\\{)|[<>]=|/(?![/*])|[-+*%<>!?:,()\\[\\]])
            |(?<stray>\\S)""", Pattern.COMMENTS);

    private static final Map<String, String> SIGNS = Map.ofEntries(
            Map.entry("ASTAddNode", "+"),
            Map.entry("ASTSubNode", "-"),
            Map.entry("ASTUnaryMinusNode", "-"),
            Map.entry("ASTMulNode", "*"),
            Map.entry("ASTDivNode", "/"),
            Map.entry("ASTModNode", "%"),
            Map.entry("ASTEQNode", "=="),
            Map.entry("ASTLTNode", "<"),
            Map.entry("ASTLENode", "<="),
            Map.entry("ASTGTNode", ">"),
            Map.entry("ASTGENode", ">="),
            Map.entry("ASTERNode", "=~"),
            Map.entry("ASTSWNode", "startsWith"),
            Map.entry("ASTEWNode", "endsWith"),
            Map.entry("ASTAndNode", "&&"),
            Map.entry("ASTOrNode", "||"),
            Map.entry("ASTNotNode", "!"),
            Map.entry("ASTTernaryNode", "if"),
            Map.entry("ASTNullpNode", "coalesce"),
            Map.entry("ASTArrayLiteral", Syntax.Call.LIST));
    private static final Map<String, String> NEGATED_SIGNS =
            Map.of("ASTNENode", "==", "ASTNRNode", "=~", "ASTNSWNode", "startsWith", "ASTNEWNode", "endsWith");

    private final List<Syntax> leaves = new ArrayList<>();
    private final List<String> spellings = new ArrayList<>();

    private Parsing() {}

    static Syntax parse(String source) {
        var parsing = new Parsing();
        String masked = parsing.mask(source);
        if (masked.isBlank()) {
            throw new BadValue("expected an expression, found nothing");
        }
        try {
            return parsing.syntax(new Parser(";").parse(new JexlInfo("", 1, 1), FEATURES, masked, null));
        } catch (JexlException e) {
            String near = PLACEHOLDER
                    .matcher(e.getDetail())
                    .replaceAll(
                            found -> Matcher.quoteReplacement(parsing.spellings.get(Integer.parseInt(found.group(1)))));
            throw new BadValue("the expression is incomplete or out of order near " + near);
        }
    }

    private String mask(String source) {
        var masked = new StringJoiner(" ");
        Matcher token = TOKEN.matcher(source);
        int depth = 0;
        int signs = 0;
        while (token.find()) {
            String spelling = token.group();
            depth += spelling.equals("(") || spelling.equals("[") ? 1 : 0;
            depth -= spelling.equals(")") || spelling.equals("]") ? 1 : 0;
            boolean sign = token.group("sign") != null || SIGN_WORDS.contains(spelling.toLowerCase(Locale.ROOT));
            signs += sign && !spelling.equals(",") ? 1 : 0;
            if (signs > MAX_SIGNS || depth > MAX_DEPTH) {
                throw new BadValue("the expression is too long or too deeply nested; split it over several columns");
            }
            if (token.group("stray") != null) {
                throw new BadValue("unexpected " + spelling + " at character " + (token.start() + 1) + hint(spelling));
            }
            if (sign) {
                masked.add(spelling.toLowerCase(Locale.ROOT));
            } else {
                // Without the parentheses, JEXL takes the end of "a ? b : f(c)" for a call in a namespace.
                boolean beforeColon = COLON.matcher(source)
                        .region(token.end(), source.length())
                        .lookingAt();
                masked.add(beforeColon ? "(_" + leaves.size() + ")" : "_" + leaves.size());
                leaves.add(leaf(token));
                spellings.add(spelling);
            }
        }
        return masked.toString();
    }

    private static String hint(String stray) {
        return switch (stray) {
            case "=" -> "; compare with ==";
            case "'", "\"", "`" -> "; the quote is never closed";
            case "." -> "; call functions as upper(name), and put a name with a dot in `backticks`";
            default -> "";
        };
    }

    private static Syntax leaf(Matcher token) {
        String spelling = token.group();
        if (token.group("text") != null) {
            String quote = spelling.substring(0, 1);
            String text = spelling.substring(1, spelling.length() - 1).replace(quote + quote, quote);
            return new Syntax.Literal(ColumnType.STRING, text);
        }
        if (token.group("number") != null) {
            var number = (BigDecimal) Casts.exact(spelling, ColumnType.DECIMAL);
            boolean whole = token.group("fraction") == null && token.group("exponent") == null;
            return whole && number.unscaledValue().bitLength() < Long.SIZE
                    ? new Syntax.Literal(ColumnType.INTEGER, number.longValue())
                    : new Syntax.Literal(ColumnType.DECIMAL, number);
        }
        if (token.group("reference") != null) {
            return new Syntax.Reference(token.group("reference"));
        }
        return switch (spelling.toLowerCase(Locale.ROOT)) {
            case "true", "false" -> new Syntax.Literal(ColumnType.BOOLEAN, Boolean.valueOf(spelling));
            case "null" -> new Syntax.Literal(null, null);
            default -> new Syntax.Name(requireNonNullElse(token.group("quoted"), spelling));
        };
    }

    private Syntax syntax(JexlNode node) {
        if (node instanceof ASTIdentifier placeholder) {
            return leaves.get(Integer.parseInt(placeholder.getName().substring(1)));
        }
        String kind = node.getClass().getSimpleName();
        if (kind.equals("ASTFunctionNode") && syntax(node.jjtGetChild(0)) instanceof Syntax.Name function) {
            return new Syntax.Call(function.name(), children(node.jjtGetChild(1)));
        }
        List<Syntax> children = children(node);
        if (Set.of("ASTJexlScript", "ASTReferenceExpression").contains(kind) && children.size() == 1) {
            return children.getFirst();
        }
        String negated = NEGATED_SIGNS.get(kind);
        if (negated != null) {
            return new Syntax.Call("!", List.of(new Syntax.Call(negated, children)));
        }
        String sign = SIGNS.get(kind);
        if (sign == null) {
            throw new BadValue("an expression may hold only values, names, operators and functions");
        }
        return new Syntax.Call(sign.equals("if") && children.size() == 2 ? "coalesce" : sign, children);
    }

    private List<Syntax> children(JexlNode node) {
        List<Syntax> children = new ArrayList<>();
        for (int child = 0; child < node.jjtGetNumChildren(); child++) {
            children.add(syntax(node.jjtGetChild(child)));
        }
        return children;
    }
}
