package io.filebus.detect;

import io.filebus.detect.Shapes.Shape;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The titles and the header above a table's rows, which a report prints again on each page. */
final class PageTop {
    private static final int MOST_TITLES = 100;
    private static final int LEAST_LETTERS = 4;

    private final Body body;
    private final LineFit fit;
    private final List<ReportLine> titles = new ArrayList<>();
    private @Nullable ReportLine header;

    PageTop(Body body, LineFit fit) {
        this.body = body;
        this.fit = fit;
    }

    boolean hasHeader() {
        return header != null;
    }

    void header(ReportLine line) {
        header = line;
    }

    /** Takes a line above the first row that is not the header. */
    void above(ReportLine line) {
        boolean worded = line.wording().chars().filter(Character::isLetter).count() >= LEAST_LETTERS;
        if (titles.size() < MOST_TITLES && (!fit.hasValue(line) || (worded && !fit.fits(line)))) {
            titles.add(line);
        }
    }

    boolean isHeader(ReportLine line) {
        return header != null && header.row().filled() > 1 && header.text().equalsIgnoreCase(line.text());
    }

    /** Whether it is a title again, with the same or other numbers. */
    boolean hasTitle(ReportLine line) {
        String wording = line.wording();
        return titles.stream()
                .anyMatch(title -> line.text().equals(title.text())
                        || (wording.length() >= LEAST_LETTERS && wording.equals(title.wording())));
    }

    /** The records between the header and a line. */
    long recordsAbove(ReportLine line) {
        return line.row().position() - 1 - (header == null ? 0 : header.row().position());
    }

    boolean hasComments() {
        return titles.stream().anyMatch(title -> title.text().startsWith("#"));
    }

    /** It stands above the header of a page, as a title stands above the first. */
    boolean isPageTitle(ReportLine line, List<ReportLine> lines, boolean apart) {
        int distance = IntStream.range(0, lines.size())
                .filter(at -> isHeader(lines.get(at)))
                .findFirst()
                .orElse(Integer.MAX_VALUE);
        return distance <= titles.size()
                && (apart || titles.stream().anyMatch(title -> firstWord(title).equals(firstWord(line))));
    }

    /** Whether it stands right above the header, and is no title that the first header has. */
    boolean isOtherTitle(ReportLine line, List<ReportLine> lines) {
        List<String> first = titles.stream()
                .filter(title -> !title.row().isRule())
                .map(ReportLine::text)
                .toList();
        return lines.size() > 1 && isHeader(lines.get(1)) && Remarks.isOtherTitle(line.text(), first);
    }

    /** Whether a line has headings of its own, where the table has values or its own headings. */
    boolean startsTable(ReportLine line, Row last) {
        Row row = line.row();
        if (fit.hasValue(line)
                || row.filled() < 2
                || new HashSet<>(row.words()).size() < row.filled()
                || row.has(Shape.MISSING)) {
            return false;
        }
        Row names = header == null ? null : header.row();
        long shared = names == null
                ? 0
                : IntStream.range(0, row.size())
                        .filter(cell ->
                                !row.text(cell).isEmpty() && row.text(cell).equals(names.text(cell)))
                        .count();
        int labels = body.labels(row);
        return labels > 0
                ? shared > 0 || (line.apart() && body.isWide(row) && row.filled() >= body.filled())
                : shared * 2 > row.filled()
                        || (line.apart() && names != null && Headings.areSpelledAs(row, names, last));
    }

    private static String firstWord(ReportLine line) {
        return line.text().split(" ", 2)[0];
    }
}
