package io.filebus.web.designer;

import io.filebus.detect.Names;
import io.filebus.layout.Column;
import io.filebus.layout.ColumnBuilder;
import io.filebus.layout.Format;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The first lines of a fixed-width file under a scale, and the fields that cut them. Positions count from 0. */
public record Ruler(List<String> lines, List<Span> spans) {
    private static final int LINES = 12;
    private static final String FILLER = "\u00b7";

    /** A field, up to but without its end. */
    public record Span(int start, int end) {}

    static Ruler of(List<String> lines, Format format, List<Column> columns) {
        List<Span> spans = new ArrayList<>();
        int end = 0;
        for (Column column : columns) {
            if (column.width() != null) {
                int start = column.start() == null ? end : column.start() - 1;
                end = start + column.width();
                spans.add(new Span(start, end));
            }
        }
        spans.sort(Comparator.comparingInt(Span::start));
        return new Ruler(lines.stream().map(line -> inUnits(line, format)).toList(), spans);
    }

    /** One visible character for each unit of width. */
    private static String inUnits(String line, Format format) {
        String visible = line.replaceAll("\\p{Cntrl}", " ");
        if (format.widthUnit() != Format.WidthUnit.BYTES) {
            return visible;
        }
        return visible.codePoints()
                .mapToObj(Character::toString)
                .map(letter -> letter + FILLER.repeat(letter.getBytes(format.charset()).length - 1))
                .collect(Collectors.joining());
    }

    public int width() {
        return lines.stream().mapToInt(String::length).max().orElse(0);
    }

    /** The scale, and the lines under it. */
    public String text() {
        var scale = new StringBuilder();
        for (int mark = 10; scale.length() < width(); mark += 10) {
            scale.append(
                    (FILLER.repeat(10) + mark).substring(Integer.toString(mark).length()));
        }
        return scale + "\n" + lines.stream().limit(LINES).collect(Collectors.joining("\n"));
    }

    /** Whether a boundary there would make two fields touch. */
    boolean splitsText(int position) {
        return lines.stream()
                .anyMatch(line -> position > 0
                        && position < line.length()
                        && line.charAt(position - 1) != ' '
                        && line.charAt(position) != ' ');
    }

    /** Joins the two fields that meet at a position, or else starts one there. */
    Ruler toggle(int position) {
        List<Span> cut = new ArrayList<>(spans.isEmpty() ? List.of(new Span(0, width())) : spans);
        int next = (int) cut.stream().filter(span -> span.start() < position).count();
        if (position < 1 || position >= width()) {
            return this;
        }
        if (next == 0) {
            cut.addFirst(new Span(0, Math.min(position, cut.getFirst().start())));
        } else if (next < cut.size() && cut.get(next).start() == position) {
            cut.set(
                    next - 1,
                    new Span(cut.get(next - 1).start(), cut.remove(next).end()));
        } else {
            Span around = cut.get(next - 1);
            int gapEnd = next < cut.size() ? cut.get(next).start() : width();
            cut.set(next - 1, new Span(around.start(), position));
            cut.add(next, new Span(position, position < around.end() ? around.end() : gapEnd));
        }
        return new Ruler(lines, cut);
    }

    /** A column for each field, named by what the header has there. */
    List<Column> columns(@Nullable Integer headerRow) {
        String header = headerRow == null || headerRow > lines.size() ? "" : lines.get(headerRow - 1);
        List<String> names = Names.of(spans.stream()
                .map(span -> header.substring(
                        Math.min(span.start(), header.length()), Math.min(span.end(), header.length())))
                .map(text -> text.replace(FILLER, "").strip())
                .toList());
        return IntStream.range(0, spans.size())
                .mapToObj(at -> ColumnBuilder.builder()
                        .name(names.get(at))
                        .start(spans.get(at).start() + 1)
                        .width(spans.get(at).end() - spans.get(at).start())
                        .align(
                                isRightAligned(spans.get(at), headerRow == null ? 0 : headerRow)
                                        ? Column.Align.RIGHT
                                        : null)
                        .build())
                .toList();
    }

    private boolean isRightAligned(Span span, int firstLine) {
        return lines.stream()
                .skip(firstLine)
                .allMatch(line -> line.length() >= span.end() && line.charAt(span.end() - 1) != ' ');
    }
}
