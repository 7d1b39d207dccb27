package io.filebus.catalog;

import io.filebus.catalog.Plan.Part;
import io.filebus.layout.Column;
import io.filebus.layout.ColumnBuilder;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.FormatBuilder;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.InputFileBuilder;
import io.filebus.project.OutputBus;
import io.filebus.project.OutputTableBuilder;
import io.filebus.project.Transformer;
import io.filebus.read.Readings;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The operators and the trigger that a plan stands for. They only read: none writes a file. */
final class Generator {
    private final Plan plan;
    private final Format format;

    private Generator(Plan plan) {
        this.plan = plan;
        this.format = Layouts.format(plan.layout());
    }

    /** Each object as its JSON, in the order of the parts. */
    static Map<Part, JsonObject> objects(Plan plan) {
        var generator = new Generator(plan);
        Plan.Names names = plan.names();
        Map<Part, Object> objects = new EnumMap<>(Part.class);
        objects.put(Part.INPUT, generator.input());
        if (generator.splits()) {
            objects.put(Part.TRANSFORMER, generator.transformer());
        }
        String rows = generator.splits() ? names.transformer() : names.input();
        objects.put(Part.BUS, new OutputBus(names.bus(), rows));
        Plan.Target target = plan.target();
        if (target != null) {
            objects.put(
                    Part.TABLE,
                    OutputTableBuilder.builder()
                            .name(names.table())
                            .from(rows)
                            .connection(target.connection())
                            .table(target.table())
                            .mode(target.mode())
                            .key(target.key())
                            .build());
        }
        objects.put(Part.SCHEDULE, plan.schedule().trigger());
        Map<Part, JsonObject> json = new EnumMap<>(Part.class);
        objects.forEach((part, object) -> json.put(part, Documents.tree(object).asJsonObject()));
        return json;
    }

    private InputFile input() {
        Layout layout = switch (plan.emission()) {
            case ROWS -> plan.layout();
            case LINE -> lines();
            case FILE -> whole();
        };
        return InputFileBuilder.builder()
                .name(plan.names().input())
                .connection(plan.connection())
                .folder(plan.folder())
                .mask(plan.mask())
                .recognition(InputFile.Recognition.ALL)
                .templateFile(plan.file())
                .format(layout.format())
                .columns(layout.columns())
                .emission(plan.emission())
                .afterRead(plan.afterRead())
                .build();
    }

    private Layout lines() {
        Boolean ignored = plan.ignoreHeader();
        Format lines = ignored == null
                ? format
                : format.withHeader(ignored)
                        .withHeaderRow(ignored ? format.headerRow() : null)
                        .withHeaderRows(ignored ? format.headerRows() : null);
        List<Column> columns = new ArrayList<>(Readings.envelope(null));
        for (int at = 0; at < columns.size(); at++) {
            Column column = columns.get(at);
            columns.set(
                    at,
                    ColumnBuilder.builder()
                            .name(envelope().names().get(at))
                            .type(column.type())
                            .origin(column.origin())
                            .source(column.origin() == null ? column.name() : null)
                            .build());
        }
        return new Layout(lines, columns);
    }

    private Layout whole() {
        if (format.has(Trait.ONE_VALUE)) {
            return plan.layout();
        }
        FormatType type = format.lacksEncoding() ? FormatType.BINARY : FormatType.TEXT;
        return new Layout(
                FormatBuilder.builder()
                        .type(type)
                        .encoding(format.encoding())
                        .limits(format.limits())
                        .detected(format.detected())
                        .build()
                        .lasting(),
                null);
    }

    private boolean splits() {
        return plan.emission() == Emission.LINE
                && !format.has(Trait.ONE_VALUE)
                && !Layouts.columns(plan.layout()).isEmpty();
    }

    /** A column of the file wins over one of the envelope with the same name. */
    private Transformer transformer() {
        List<Column> columns = Layouts.columns(plan.layout());
        List<String> kept = Stream.of(
                        envelope().file(), envelope().path(), envelope().line())
                .filter(name ->
                        columns.stream().noneMatch(column -> column.name().equalsIgnoreCase(name)))
                .toList();
        Format record = FormatBuilder.builder(format)
                .encoding(format.widthUnit() == Format.WidthUnit.BYTES ? format.encoding() : null)
                .header(null)
                .headerRow(null)
                .headerRows(null)
                .skipRows(null)
                .footerRows(null)
                .skipPattern(null)
                .allRows(null)
                .table(null)
                .detected(null)
                .build();
        return new Transformer(
                plan.names().transformer(), plan.names().input(), envelope().content(), record, columns, kept);
    }

    private Plan.Envelope envelope() {
        return Objects.requireNonNullElse(plan.envelope(), Plan.Envelope.USUAL);
    }
}
