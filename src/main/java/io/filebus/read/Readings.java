package io.filebus.read;

import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.format.Sentences;
import io.filebus.format.Source;
import io.filebus.format.archive.Archives;
import io.filebus.layout.Column;
import io.filebus.layout.Column.Origin;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts readings. */
public final class Readings {
    private static final List<String> ENVELOPE = List.of("file", "path", "line", "content");

    private Readings() {}

    /** Completes the layout, which must have no {@link Layouts#problems problems}, and reads up to the first row. */
    public static Reading open(Path file, ReadSettings settings) throws IOException {
        Path named = Objects.requireNonNullElse(settings.arrivedAs(), file);
        var whole = new Source.Plain(String.valueOf(named.getFileName()), file);
        List<Source> sources = sources(whole, settings.layout());
        for (Source source : sources) {
            if (settings.emission() != Emission.FILE && !source.name().equals(whole.name())) {
                Archives.refuseNested(source);
            }
        }
        return new FileReading(sources, settings);
    }

    /** The same for one of a file's {@link #sources}. */
    public static Reading open(Source source, ReadSettings settings) throws IOException {
        return new FileReading(List.of(source), settings);
    }

    /** The entries of an archive, or else the file. A file that is stated to be binary is taken as it is. */
    public static List<Source> sources(Path file, Layout layout) throws IOException {
        return sources(Source.of(file), layout);
    }

    private static List<Source> sources(Source file, Layout layout) throws IOException {
        Format format = Layouts.format(layout);
        return format.has(Trait.ONE_VALUE) && format.lacksEncoding()
                ? List.of(file)
                : Archives.entries(file, format.limitsInForce());
    }

    /**
     * The columns of the emission {@code line}. Each stated column is an origin column, or says by its source or name which
     * of {@code file}, {@code path}, {@code line} and {@code content} it is; any other is a {@link RefusedException}.
     */
    public static List<Column> envelope(@Nullable List<Column> stated) {
        Stream<Column> columns = stated == null || stated.isEmpty()
                ? ENVELOPE.stream().map(name -> Column.of(name, ColumnType.STRING))
                : stated.stream();
        return columns.map(Readings::enveloped).toList();
    }

    private static Column enveloped(Column column) {
        String part = column.heading();
        Origin origin = column.origin() != null
                ? column.origin()
                : switch (part) {
                    case "file" -> Origin.FILE;
                    case "path" -> Origin.PATH;
                    case "line" -> Origin.LINE;
                    case "content" -> null;
                    default ->
                        throw new RefusedException("With the emission line there is no column " + Sentences.quote(part)
                                + ", only " + Sentences.list(ENVELOPE) + ". A transformer splits the content.");
                };
        return origin == null
                ? column.withType(ColumnType.STRING).withNullWords(List.of())
                : column.with(keys -> keys.origin(origin).type(origin.type()).source(null));
    }
}
