package io.filebus.read;

import io.filebus.bus.ColumnType;
import io.filebus.detect.Detection;
import io.filebus.format.Source;
import io.filebus.layout.Column;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.read.Fitting.Fit;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Fits a source so that each type that nobody stated gives way to its {@link TargetType}. */
final class TargetFitting {
    private final ReadSettings settings;
    private final Map<String, Column> stated = new HashMap<>();

    /** The columns that have a target, as they were first expected or found. */
    private final Map<String, Column> own = new HashMap<>();

    TargetFitting(ReadSettings settings) {
        this.settings = settings;
        Layouts.fileColumns(settings.layout()).forEach(column -> stated.put(column.name(), column));
    }

    /** Each column of its layout says in {@code detected} where its type came from. */
    Fit fit(Source source, Layout expected) throws IOException {
        Fit fit = new Fitting(source, mapped(expected, this::retyped), settings).fit();
        Layout found = fit.layout();
        Layout given = mapped(found, column -> own.containsKey(column.name()) ? column : retyped(column));
        List<Column> before = Layouts.columns(found);
        List<Column> after = Layouts.columns(given);
        boolean unspelled = false;
        for (int i = 0; i < before.size(); i++) {
            unspelled |= !before.get(i).equals(after.get(i)) && !keepsSpelling(before.get(i), after.get(i));
        }
        if (unspelled) {
            // A type that was only just detected gave way, and its pattern or decimal mark is yet to be found.
            Fit second = new Fitting(source, new Layout(expected.format(), after), settings).fit();
            List<String> notes = Stream.concat(
                            fit.notes().stream().filter(note -> !isWhyText(note)), second.notes().stream())
                    .distinct()
                    .toList();
            fit = new Fit(second.layout(), second.lasting(), notes);
            given = fit.layout();
        }
        return new Fit(mapped(given, this::marked), mapped(fit.lasting(), this::lasting), fit.notes());
    }

    private static boolean keepsSpelling(Column before, Column after) {
        return Layouts.type(before).isNumber()
                ? Layouts.type(after).isNumber() || after.type() == ColumnType.STRING
                : Layouts.type(before).isTime();
    }

    private boolean isWhyText(String note) {
        return own.keySet().stream().anyMatch(name -> note.startsWith(Detection.whyText(name)));
    }

    private Column retyped(Column column) {
        TargetType target = column.type() != null && isOpen(column) && !column.needsItsType()
                ? settings.targetTypes().apply(column)
                : null;
        if (target == null) {
            return column;
        }
        own.put(column.name(), column);
        return target.type() == ColumnType.STRING ? settings.text(column) : target.applyTo(column);
    }

    private Column marked(Column column) {
        Column first = own.get(column.name());
        boolean chosen = first != null && isChosen(first);
        return column.withDetected(isOpen(column) ? Boolean.valueOf(!chosen) : null);
    }

    /** Whether leading zeros may go. No table was created with a number column for what the feed has learned as text. */
    private boolean isChosen(Column first) {
        Layout learned = Objects.requireNonNullElse(settings.learned(), Layout.UNKNOWN);
        return target(first).chosen()
                || (first.type() == ColumnType.STRING && Layouts.typeOf(learned, first.name()) == ColumnType.STRING);
    }

    private TargetType target(Column first) {
        return Objects.requireNonNull(settings.targetTypes().apply(first));
    }

    /** A key that is loaded as written is learned as text, and so are codes such as 01 that a number column takes. */
    private Column lasting(Column column) {
        Column first = own.get(column.name());
        if (first == null) {
            return column;
        }
        boolean codes = first.type() == ColumnType.STRING
                && Layouts.type(column).isNumber()
                && column.pattern() == null
                && isChosen(first)
                && !settings.asText().test(column);
        return target(first).type() == ColumnType.STRING
                ? settings.text(column)
                : codes ? column.withType(ColumnType.STRING) : column;
    }

    private boolean isOpen(Column column) {
        Column given = stated.get(column.name());
        return given == null || given.hasOpenType();
    }

    private static Layout mapped(Layout layout, UnaryOperator<Column> change) {
        List<Column> columns = layout.columns();
        return columns == null
                ? layout
                : new Layout(layout.format(), columns.stream().map(change).toList());
    }
}
