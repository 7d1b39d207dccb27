package io.filebus.detect;

import io.filebus.layout.Format;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Finds the table among the lines of a report, before it is known how they are cut into cells. */
final class TableText {
    private static final Pattern GAP = Pattern.compile("[\\s,;|]{2,}+|[,;|\t]");
    private static final Pattern PARAGRAPH = Pattern.compile("\\R[ \t]*\\R");
    private static final int MOST_TITLES = 10;
    private static final int FIRST_LINES = 40;
    private static final int LEAST_RECORDS = 3;

    private TableText() {}

    /** The text without rules, comments, remarks and page titles, or all of it if that leaves no table. */
    static String of(String text) {
        List<String> lines = text.lines().toList();
        List<String> kept = of(lines);
        long left = kept.stream().filter(line -> !line.isBlank()).count();
        boolean headerAlone = left == 1
                && Remarks.isSureRemark(text.strip().lines().toList().getLast().strip());
        return kept.size() == lines.size() || (left < 2 && !headerAlone) ? text : String.join("\n", kept) + "\n";
    }

    static List<String> of(List<String> lines) {
        Set<String> titles = titles(lines);
        return lines.stream().filter(line -> !isAround(line, titles)).toList();
    }

    /** The dialect of a table that has more text than rows above or under it, or null. */
    static @Nullable Delimiters amongProse(String text, Format given, double sure) {
        for (String paragraph : PARAGRAPH.split(text, -1)) {
            List<String> lines = paragraph.strip().lines().toList();
            for (int title = 0; title < 2 && lines.size() - title >= LEAST_RECORDS; title++) {
                String table = String.join("\n", lines.subList(title, lines.size()));
                if (table.length() * 10 < text.length()
                        || table.length() >= text.strip().length() - 1) {
                    continue;
                }
                Delimiters its = Delimiters.of(table, given);
                if (its.score() >= sure
                        && its.trial().tight > 0
                        && its.trial().numbers > 1
                        && !Prose.is(table, its.trial())) {
                    return its;
                }
            }
        }
        return null;
    }

    private static boolean isAround(String line, Set<String> titles) {
        String text = line.strip();
        if (text.isEmpty()) {
            return false;
        }
        return Shapes.isRule(text)
                || text.startsWith("SQL> ")
                || (Remarks.startsComment(text) && !text.startsWith("#  ") && !text.startsWith("#\t"))
                || (!titles.isEmpty() && titles.contains(Remarks.wording(text)))
                || (text.indexOf(' ') > 0 && !GAP.matcher(text).find() && Remarks.isRemark(text));
    }

    /** Whether a line may be totals or a trailer, or else a row that starts like one. */
    static boolean mayBeTotal(String line) {
        String start = line.strip().split("\\s{2}", 2)[0];
        return TotalLabel.isIn(start.toCharArray(), 0, start.length()) || Remarks.count(line.strip()) >= 0;
    }

    /** The wordings of the lines above a header, if they are unlike its rows. */
    private static Set<String> titles(List<String> lines) {
        List<String> top = lines.stream()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !Shapes.isRule(line) && !Remarks.startsComment(line))
                .limit(FIRST_LINES)
                .toList();
        int[] parts = top.stream()
                .mapToInt(line -> (int) GAP.splitAsStream(line).count())
                .toArray();
        int usual = top.isEmpty() ? 0 : IntStream.of(parts).sorted().toArray()[parts.length / 2];
        for (int header = 0; header < Math.min(top.size() - 1, MOST_TITLES); header++) {
            String names = top.get(header);
            boolean headings = parts[header] >= Math.max(2, usual)
                    && GAP.splitAsStream(names).noneMatch(Remarks::isSentence);
            int place = ListUtils.indexOf(lines, line -> line.strip().equals(names));
            boolean underlined = place + 1 < lines.size() && Shapes.isRule(lines.get(place + 1));
            if (headings && !hasDigit(names) && (underlined || hasDigit(top.get(header + 1)))) {
                int most = parts[header];
                boolean setOff = underlined && place > 0 && lines.get(place - 1).isBlank();
                boolean unlike = IntStream.range(0, header)
                        .allMatch(at -> setOff
                                || parts[at] < most
                                || (at == 0 && top.get(0).length() != names.length() && !isHeaderItself(lines, top)));
                return unlike
                        ? top.subList(0, header).stream().map(Remarks::wording).collect(Collectors.toSet())
                        : Set.of();
            }
        }
        return Set.of();
    }

    /** Words alone, right above a row that has no numbers, are no title of that row. */
    private static boolean isHeaderItself(List<String> lines, List<String> top) {
        return !hasDigit(top.getFirst())
                && lines.size() > 1
                && lines.get(1).strip().equals(top.get(1));
    }

    private static boolean hasDigit(String line) {
        return line.chars().anyMatch(Character::isDigit);
    }
}
