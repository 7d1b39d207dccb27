package io.filebus.detect;

import io.filebus.layout.Column;
import io.filebus.layout.ColumnBuilder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Finds the columns of fixed-width lines from the positions that are blank in all of them. */
final class FixedColumns {
    /** The most lines at either end that may be a title or a footer, and so cross the gaps. */
    private static final int MARGIN = 5;

    static final Pattern NO_BREAK_PADDING = Pattern.compile("(?<!\\d)\u00a0|\u00a0(?!\\d)");

    /** Lengths of a line: the shorter, the more it takes to be a record and not one value. */
    private static final int SHORT_RECORD = 10;

    private static final int UNPADDED_RECORD = 20;
    private static final int LONG_RECORD = 40;

    /** A checksum, a UUID, an IBAN or a web address. */
    private static final Pattern ONE_CODE = Pattern.compile(
            "(?=.*[a-fA-F])\\p{XDigit}{24,}|\\p{XDigit}{8}-[\\p{XDigit}-]{27}|[A-Z]{2}\\d\\d[A-Z\\d]{11,30}|\\w+://\\S+");

    private static final Pattern TOUCHING = Pattern.compile("\\d{3}\\p{L}{2}|\\p{L}{2}\\d{3}|\\d{24}");

    private static final Pattern UNDERLINES = Pattern.compile(" *+-++( ++-++)++ *+");

    /** Positions from 0, the end exclusive. */
    private record Span(int start, int end) {}

    private final List<String> lines;
    private final Set<String> prose = new HashSet<>();
    private final int length;
    private final List<Span> spans = new ArrayList<>();

    /** The dashes under each heading, or "". */
    private final String rule;

    private FixedColumns(List<String> lines, String rule) {
        this.rule = rule;
        this.lines = lines;
        length = lines.stream().mapToInt(String::length).max().orElse(0);
        boolean[] used = new boolean[length + 1];
        for (String line : lines) {
            for (int i = 0; i < line.length(); i++) {
                used[i] |= line.charAt(i) != ' ';
            }
        }
        int start = 0;
        for (int i = 0; i <= length; i++) {
            if (!used[i]) {
                if (i > start) {
                    add(new Span(start, i));
                }
                start = i + 1;
            }
        }
    }

    /** Titles and remarks have no say, also among the rows. Nor have totals, if they hide a gap. */
    static FixedColumns of(List<String> text) {
        String rule =
                text.stream().filter(UNDERLINES.asMatchPredicate()).findFirst().orElse("");
        List<String> records = TableText.of(text);
        List<String> rows =
                records.stream().filter(line -> !TableText.mayBeTotal(line)).toList();
        FixedColumns all = withoutMargins(records, rule);
        if (all.lines.size() < 2) {
            return withoutMargins(text, rule);
        }
        FixedColumns plain = rows.size() == records.size() ? all : withoutMargins(rows, rule);
        boolean hidden = plain.count() > all.count() && plain.lines.size() > 1;
        FixedColumns table = hidden ? plain : all;
        Set<String> kept = new HashSet<>(hidden ? rows : records);
        text.stream()
                .filter(line -> !kept.contains(line) && !Shapes.isRule(line))
                .map(FixedColumns::onePositionACharacter)
                .forEach(table.prose::add);
        return table;
    }

    private static FixedColumns withoutMargins(List<String> text, String rule) {
        List<String> lines = text.stream()
                .map(FixedColumns::onePositionACharacter)
                .filter(line -> !line.isBlank() && !Shapes.isRule(line))
                .toList();
        var all = new FixedColumns(lines, rule);
        int margin = Math.min(MARGIN, lines.size() / 3);
        var core = new FixedColumns(lines.subList(margin, lines.size() - margin), rule);
        if (core.spans.size() < 2 || core.spans.size() < all.spans.size()) {
            return all;
        }
        int first = margin - core.reach(lines.subList(0, margin).reversed());
        int last = lines.size() - margin + core.reach(lines.subList(lines.size() - margin, lines.size()));
        var table = new FixedColumns(lines.subList(first, last), rule);
        table.prose.addAll(lines.subList(0, first));
        table.prose.addAll(lines.subList(last, lines.size()));
        return table;
    }

    /** How many of the lines next to the table, nearest first, belong to it. A short line does if a row is beyond it. */
    private int reach(List<String> margin) {
        int reach = 0;
        for (int at = 0; at < margin.size(); at++) {
            String line = margin.get(at);
            if (crossesGap(line, 1) && !mayBeRow(line) && (reach < at || isProse(line))) {
                break;
            }
            reach = isProse(line) ? reach : at + 1;
        }
        return reach;
    }

    /** Columns that cover every position, so that a longer value further down loses nothing. */
    List<Column> columns() {
        List<Column> columns = new ArrayList<>();
        int start = 0;
        for (int i = 0; i < spans.size(); i++) {
            int end = i + 1 == spans.size() ? length : boundary(spans.get(i), spans.get(i + 1));
            columns.add(ColumnBuilder.builder()
                    .name(Names.positional(i))
                    .start(start + 1)
                    .width(end - start)
                    .align(endsFlush(end) ? Column.Align.RIGHT : null)
                    .build());
            start = end;
        }
        return columns;
    }

    /** Whether a line stands above or below the table, and so is one text however the columns cut it. */
    boolean isOutside(String line) {
        return prose.contains(onePositionACharacter(line));
    }

    /** The number of positions at which some line's padding ends, or the line does: the fewer, the better aligned. */
    int edges() {
        var edges = new BitSet();
        for (String line : lines) {
            for (int at = line.indexOf("  "); at >= 0; at = line.indexOf("  ", at + 1)) {
                if (hasText(line, at + 2, at + 3)) {
                    edges.set(at + 2);
                }
            }
        }
        return edges.cardinality()
                + (int) lines.stream().map(String::length).distinct().count();
    }

    int count() {
        return spans.size();
    }

    /** Whether the lines are padded into columns, which words that merely happen to line up are not. */
    boolean areAligned() {
        long padded = lines.stream().filter(line -> line.strip().contains("  ")).count();
        return spans.size() > 1 && lines.size() > 1 && (padded * 3 >= lines.size() || (lines.size() > 4 && isRagged()));
    }

    /** Whether the lines are all as long, or else padded and full of digits, as records whose fields touch are. */
    boolean areEven() {
        long full = count(line -> line.length() == length);
        long coded = count(line -> line.chars().filter(Character::isDigit).count() * 4
                > line.replace(" ", "").length());
        if (lines.size() < 2 || count(ONE_CODE.asMatchPredicate()) == lines.size()) {
            return false;
        }
        if (length < LONG_RECORD) {
            return length >= SHORT_RECORD
                    && coded * 2 > lines.size()
                    && count(TOUCHING.asPredicate()) == lines.size()
                    && (count(line -> line.contains("  ")) > 0 || (full == lines.size() && length >= UNPADDED_RECORD));
        }
        long padded = count(line -> line.contains("    "));
        return (full == lines.size() && (lines.size() > 2 || count(TOUCHING.asPredicate()) == 2))
                || (lines.size() > 2 && Math.max(full, padded) * 2 > lines.size() && coded * 2 > lines.size());
    }

    private long count(Predicate<String> test) {
        return lines.stream().filter(test).count();
    }

    /** A code, and a text of any number of words: no single delimiter explains that. */
    private boolean isRagged() {
        Span first = spans.getFirst();
        return lines.stream().allMatch(line -> line.length() > first.end() && isCode(line, first))
                && lines.stream().map(line -> line.split(" ").length).distinct().count() > 1
                && spans.size() == 2;
    }

    private static boolean isCode(String line, Span span) {
        return line.substring(span.start(), span.end())
                .chars()
                .allMatch(c -> Character.isUpperCase(c) || Character.isDigit(c));
    }

    /** Joins a heading to its values, and what is only the next word of the text before it: one space on, and never there without it. */
    private void add(Span span) {
        Span before = spans.isEmpty() ? null : spans.getLast();
        if (before != null && ((before.end() + 1 == span.start() && continues(span)) || heads(before, span))) {
            spans.add(new Span(spans.removeLast().start(), span.end()));
        } else {
            spans.add(span);
        }
    }

    /** Whether a heading at the left of its field has no values under it, as they stand at the right and have no heading. */
    private boolean heads(Span left, Span right) {
        String first = lines.getFirst();
        return hasText(first, left.start(), left.end())
                && Character.isLetter(first.charAt(left.start()))
                && !hasText(first, right.start(), right.end())
                && lines.stream().skip(1).noneMatch(line -> hasText(line, left.start(), left.end()));
    }

    private boolean continues(Span span) {
        if (rule.startsWith(" -", span.start() - 1)) {
            return false;
        }
        int filled = 0;
        int joined = 0;
        for (String line : lines) {
            if (hasText(line, span.start(), span.end())) {
                filled++;
                joined += hasText(line, span.start() - 2, span.start() - 1)
                                && hasText(line, span.start(), span.start() + 1)
                        ? 1
                        : 0;
            }
        }
        Span before = spans.getLast();
        boolean dateAndTime = lines.getLast().length() >= span.end()
                && Shapes.isDateAndTime(
                        lines.getLast().substring(before.start(), span.end()).strip());
        boolean words = lines.stream()
                .allMatch(line -> line.length() <= span.start() || !Character.isDigit(line.charAt(span.start())));
        boolean byChance = lines.size() < 6
                && lines.stream()
                        .allMatch(line ->
                                line.length() <= span.start() || Character.isLowerCase(line.charAt(span.start() - 2)))
                && before.end() - before.start() > 5;
        String first = lines.getFirst();
        boolean unheaded =
                !hasText(first, span.start(), span.end()) && first.chars().noneMatch(Character::isDigit);
        return dateAndTime || (joined == filled && words && (filled * 2 <= lines.size() || byChance || unheaded));
    }

    /** The gap goes to the side whose values grow into it: to the right one only if that is aligned right. */
    private int boundary(Span left, Span right) {
        int starts = 0;
        int ends = 0;
        int numbers = 0;
        for (String line : lines) {
            starts += hasText(line, right.start(), right.start() + 1) ? 1 : 0;
            if (hasText(line, right.end() - 1, right.end())) {
                ends++;
                numbers += Character.isDigit(line.charAt(right.end() - 1)) ? 1 : 0;
            }
        }
        if (ends <= starts) {
            return right.start();
        }
        long flush = lines.stream()
                .filter(line -> hasText(line, left.end() - 1, left.end()))
                .count();
        boolean leftIsFull = flush * 10 >= lines.size() * 9L || numbers == 0;
        return leftIsFull ? left.end() : (left.end() + right.start()) / 2;
    }

    /** Whether the values of the column that ends here all touch its end. */
    private boolean endsFlush(int end) {
        return lines.stream().skip(1).allMatch(line -> hasText(line, end - 1, end));
    }

    /** A line without padding that runs through a gap, or ends before the last column. */
    private boolean isProse(String line) {
        if (line.length() == length && line.indexOf(' ') < 0) {
            return false;
        }
        boolean padded = line.strip().contains("  ");
        return crossesGap(line, 1)
                ? !padded || line.length() < length * 2 / 3
                : !padded && line.length() < spans.getLast().start();
    }

    /** Whether it has a text in the first column, padding from there up to the second, and none in other padding. */
    private boolean mayBeRow(String line) {
        int second = spans.get(1).start();
        return hasText(line, 0, spans.getFirst().end())
                && !hasText(line, spans.getFirst().end(), second)
                && line.startsWith("  ", second - 2)
                && hasText(line, second, second + 1)
                && !crossesGap(line, 2);
    }

    private boolean crossesGap(String line, int leastWidth) {
        for (int i = 1; i < spans.size(); i++) {
            int from = spans.get(i - 1).end();
            int to = spans.get(i).start();
            if (to - from >= leastWidth
                    && line.length() > to
                    && !line.substring(from - 1, to + 1).contains("  ")
                    && hasText(line, from, to)) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasText(String line, int from, int to) {
        for (int i = from; i < Math.min(to, line.length()); i++) {
            if (line.charAt(i) != ' ') {
                return true;
            }
        }
        return false;
    }

    /** A no-break space becomes a blank, unless it groups digits. */
    private static String onePositionACharacter(String line) {
        var narrow = new StringBuilder(line.length());
        line.codePoints().forEach(c -> narrow.append(Character.isBmpCodePoint(c) ? (char) c : 'x'));
        return line.indexOf('\u00a0') < 0
                ? narrow.toString()
                : NO_BREAK_PADDING.matcher(narrow).replaceAll(" ");
    }
}
