package io.filebus.format.xlsx;

import io.filebus.format.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One of the parts between the semicolons of a number format: its places for digits, and the text around them. */
final class FormatSection {
    private static final Pattern TOKEN = Pattern.compile(
            "\"(?<quoted>[^\"]*)\"|\\\\(?<escaped>.)|\\[\\$(?<currency>[^\\]-]*)[^\\]]*\\]"
                    + "|\\[(?<test>[<>=]{1,2})(?<bound>-?[0-9]{1,18})\\]"
                    + "|(?<unseen>\\[[^\\]]*\\]|[_*].)|(?<other>(?i:general|standard|e[-+])|[.,%?@])|.",
            Pattern.DOTALL);

    /** Stand for 0 and # in the mask. XML cannot have these characters, so no format's text does. */
    private static final char ZERO = '\0';

    private static final char DIGIT = '\1';

    private final StringBuilder mask = new StringBuilder();
    private @Nullable LongPredicate condition;
    private boolean wholeDigitsOnly = true;
    private boolean scaled;

    private FormatSection() {}

    /** At least one. */
    static List<FormatSection> of(String code) {
        List<FormatSection> sections = new ArrayList<>(List.of(new FormatSection()));
        for (Matcher token = TOKEN.matcher(code); token.find(); ) {
            if (token.group().equals(";")) {
                sections.add(new FormatSection());
            } else {
                sections.getLast().add(token);
            }
        }
        return sections;
    }

    private void add(Matcher token) {
        String text = token.group();
        if (text.equals("0") || text.equals("#")) {
            mask.append(text.equals("0") ? ZERO : DIGIT);
            scaled = false;
        } else if (token.group("other") != null) {
            wholeDigitsOnly = false;
            scaled |= text.equals(",");
        } else if (token.group("test") != null) {
            String test = token.group("test");
            long bound = Long.parseLong(token.group("bound"));
            condition = number -> test.contains(number < bound ? "<" : number > bound ? ">" : "=");
        } else if (token.group("unseen") == null) {
            for (String literal : List.of("quoted", "escaped", "currency")) {
                text = token.group(literal) == null ? text : token.group(literal);
            }
            mask.append(text);
        }
    }

    @Nullable
    Unit unit() {
        return Unit.in(mask.toString(), scaled);
    }

    boolean hasCondition() {
        return condition != null;
    }

    boolean takes(long number) {
        return condition == null || condition.test(number);
    }

    /** Whether it shows a whole number digit by digit, and not as money. */
    boolean isMask() {
        return wholeDigitsOnly
                && firstPlace() >= 0
                && mask.chars().noneMatch(c -> Character.getType(c) == Character.CURRENCY_SYMBOL);
    }

    /** Whether it can put a zero before a number's digits. */
    boolean pads() {
        if (!isMask()) {
            return false;
        }
        int last = Math.max(mask.lastIndexOf(String.valueOf(ZERO)), mask.lastIndexOf(String.valueOf(DIGIT)));
        return mask.substring(0, last).indexOf(ZERO) >= 0
                || mask.substring(0, firstPlace()).contains("0");
    }

    /** The digits fill the places from the right, and the first place takes all that remain. */
    String show(String digits) {
        var shown = new StringBuilder(mask);
        int first = firstPlace();
        int left = digits.length();
        for (int at = mask.length() - 1; at >= first; at--) {
            char place = mask.charAt(at);
            if (place == ZERO || place == DIGIT) {
                int from = at == first ? 0 : Math.max(0, left - 1);
                shown.replace(at, at + 1, left > 0 ? digits.substring(from, left) : place == ZERO ? "0" : "");
                left = from;
            }
        }
        return shown.toString().strip();
    }

    private int firstPlace() {
        for (int at = 0; at < mask.length(); at++) {
            if (mask.charAt(at) == ZERO || mask.charAt(at) == DIGIT) {
                return at;
            }
        }
        return -1;
    }
}
