package io.filebus.read;

import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Vector;
import io.filebus.format.Cells;
import io.filebus.format.Sentences;
import io.filebus.format.Typing;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Notices a file that spells its numbers or dates in another way than its layout says, and tells that from bad rows. */
final class Conventions {
    /** A spelling that changes or swaps values is believed only if at least this many, and a third of all, demand it. */
    private static final int PROOFS = 3;

    /** Completes a layout from the file. */
    interface Completion {
        Layout complete(Layout layout) throws IOException;
    }

    private final Layout layout;
    private final Format format;
    private final Trial trial;
    private final List<String> notes;

    Conventions(Layout layout, Trial trial, List<String> notes) {
        this.layout = layout;
        this.format = Layouts.format(layout);
        this.trial = trial;
        this.notes = notes;
    }

    /** The layout without the marks and the patterns that a file in another dialect must prove again. */
    static Layout unproved(Layout layout) {
        List<Column> columns = layout.columns();
        return new Layout(
                unmarked(Layouts.format(layout)),
                columns == null
                        ? null
                        : columns.stream()
                                .map(column -> isSwappable(column) ? bare(column) : unmarked(column))
                                .toList());
    }

    /** Says so if a column's spelling is not what it was. */
    static @Nullable String difference(Format before, Column was, Format after, Column is) {
        String old = spelling(before, was);
        String now = spelling(after, is);
        boolean told = Layouts.type(is).isTime()
                ? was.pattern() != null
                : mark(before, was) != null && mark(after, is) != null;
        return !told || old.equals(now)
                ? null
                : "The column " + Sentences.quote(is.name()) + " is written with " + now + ", not " + old + ".";
    }

    /** The layout, with another spelling for each column that only reads in another. */
    Layout respelled(Completion sampled, Completion proved) throws IOException {
        List<Column> columns = new ArrayList<>(Layouts.columns(layout));
        Set<Integer> failing = new LinkedHashSet<>();
        for (int i = 0; i < columns.size(); i++) {
            ColumnType type = Layouts.type(columns.get(i));
            if ((type.isNumber() || type.isTime()) && !readsAll(columns.get(i))) {
                failing.add(i);
            }
        }
        if (failing.isEmpty()) {
            return layout;
        }
        Layout found = sampled.complete(open(failing));
        Set<Integer> unread = failing.stream()
                .filter(i -> values(format, columns.get(i)).stream().allMatch(Objects::isNull))
                .collect(Collectors.toSet());
        Layout sure = unread.isEmpty() ? found : proved.complete(open(unread));
        for (int i : failing) {
            Layout from = unread.contains(i) ? sure : found;
            Column column = columns.get(i);
            Column other = pinned(Layouts.format(from), Layouts.columns(from).get(i));
            if (isBetter(other, column)) {
                notes.add("The column " + Sentences.quote(column.name()) + " is written with " + spelling(format, other)
                        + ", not " + spelling(format, column) + ", and is read so.");
                columns.set(i, other);
            }
        }
        return new Layout(format, columns);
    }

    /** The layout with the chosen columns left to detection, and the others kept out of it. */
    private Layout open(Set<Integer> chosen) {
        List<Column> columns = new ArrayList<>();
        for (Column column : Layouts.columns(layout)) {
            columns.add(
                    chosen.contains(columns.size())
                            ? bare(column)
                            : unmarked(column).withPattern(null).withType(ColumnType.STRING));
        }
        return new Layout(unmarked(format), columns);
    }

    private boolean isBetter(Column other, Column column) {
        List<@Nullable Object> was = values(format, column);
        List<@Nullable Object> is = values(format, other);
        if (is.contains(null)) {
            return false;
        }
        int failures = 0;
        int changed = -1;
        for (int i = 0; i < was.size(); i++) {
            Object value = was.get(i);
            failures += value == null ? 1 : 0;
            changed = value == null || value.equals(is.get(i)) ? changed : i;
        }
        boolean swaps = isSwappable(column) && isSwappable(other) && isDayFirst(column) != isDayFirst(other);
        if ((changed < 0 && !swaps) || (failures >= PROOFS && failures * 3 >= was.size())) {
            return true;
        }
        if (Layouts.type(column).isNumber()) {
            throw new RefusedException("The column " + Sentences.quote(column.name()) + " seems to be written with "
                    + spelling(format, other) + ", not " + spelling(format, column) + ", so a value may be "
                    + was.get(changed) + " or " + is.get(changed) + ". Set decimalSeparator, or correct the file.");
        }
        return false;
    }

    private boolean readsAll(Column column) {
        var typing = new Typing(format, column);
        var vector = new Vector(Layouts.type(column), 1);
        int cell = trial.binding().position(column);
        for (Cells record : trial.records()) {
            if (!typing.read(record, cell, vector, 0) && !record.isBlank(cell)) {
                return false;
            }
        }
        return true;
    }

    /** The values of a column's cells that are not empty, with null for each that is no value. */
    private List<@Nullable Object> values(Format under, Column column) {
        var typing = new Typing(under, column);
        var vector = new Vector(Layouts.type(column), 1);
        int cell = trial.binding().position(column);
        List<@Nullable Object> values = new ArrayList<>();
        for (Cells record : trial.records()) {
            if (!record.isBlank(cell)) {
                boolean read = typing.read(record, cell, vector, 0);
                values.add(read ? Objects.requireNonNullElse(vector.get(0), "") : null);
            }
        }
        return values;
    }

    /** The column with its marks as its own keys, so that it reads alike under any format. */
    private static Column pinned(Format format, Column column) {
        String mark = mark(format, column);
        if (mark == null || !Layouts.type(column).isNumber()) {
            return column;
        }
        return column.withDecimalSeparator(mark);
    }

    private static String spelling(Format format, Column column) {
        if (Layouts.type(column).isTime()) {
            return column.pattern() == null ? "ISO 8601" : "the pattern " + column.pattern();
        }
        String pattern = column.pattern() == null ? "" : " and the pattern " + column.pattern();
        String mark = mark(format, column);
        return (mark == null ? "plain digits" : "the decimal mark " + Sentences.quote(mark)) + pattern;
    }

    private static @Nullable String mark(Format format, Column column) {
        return column.decimalSeparator() != null ? column.decimalSeparator() : format.decimalSeparator();
    }

    /** Whether the pattern starts with a day and a month as numbers, which could as well be the other way round. */
    private static boolean isSwappable(Column column) {
        return column.pattern() != null && column.pattern().matches("(dd?[-/.]MM?|MM?[-/.]dd?)[-/.][yu].*");
    }

    private static boolean isDayFirst(Column column) {
        return column.pattern() != null && column.pattern().startsWith("d");
    }

    private static Column bare(Column column) {
        // Another currency or sign word is no other spelling of the same amount.
        return Layouts.type(column).isNumber()
                ? unmarked(column)
                : unmarked(column).withPattern(null);
    }

    private static Column unmarked(Column column) {
        return column.withDecimalSeparator(null).withThousandsSeparator(null);
    }

    private static Format unmarked(Format format) {
        return format.withDecimalSeparator(null).withThousandsSeparator(null);
    }
}
