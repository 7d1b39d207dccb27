package io.filebus.format.whole;

import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Values;
import io.filebus.bus.Word;
import io.filebus.format.Cells;
import io.filebus.format.Limit;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.Text;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;
import io.filebus.memory.Memory;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.IOUtils;

/**
 * A file as one row: its metadata and its content. An entry of an archive has its own name, size and content, and the
 * archive's folder and times.
 */
public final class WholeReader implements RecordReader {
    private enum Part implements Word {
        FILE_NAME(ColumnType.STRING),
        EXTENSION(ColumnType.STRING),
        DIRECTORY(ColumnType.STRING),
        FULL_PATH(ColumnType.STRING),
        SIZE(ColumnType.INTEGER),
        CREATED_AT(ColumnType.INSTANT),
        MODIFIED_AT(ColumnType.INSTANT),
        SHA256(ColumnType.STRING),
        TEXT_DATA(ColumnType.STRING),
        DATA(ColumnType.BLOB);

        private final ColumnType type;

        Part(ColumnType type) {
            this.type = type;
        }
    }

    /** A larger file is measured first, so that it is read into one array of its size. */
    private static final int READ_ONCE = 1 << 20;

    /** The bytes and twice a text with two bytes a character, with room for a second output. */
    private static final int MOST_COPIES = 6;

    private final Source source;
    private final Format format;
    private final List<Part> parts;
    private boolean given;

    /** Each column names one of the {@link #columns} of either kind, by its source or else its name. */
    public WholeReader(Source source, Format format, List<Column> columns) {
        this.source = source;
        this.format = format;
        this.parts = columns.stream().map(WholeReader::part).toList();
    }

    /** The metadata, and {@code data} for a binary file or workbook or else {@code textData}. */
    public static List<Column> columns(FormatType type) {
        Part other = !type.has(Trait.ENCODING) ? Part.TEXT_DATA : Part.DATA;
        return Arrays.stream(Part.values())
                .filter(part -> part != other)
                .map(part -> Column.of(part.word(), part.type))
                .toList();
    }

    /** The given columns, each with the type of what it names unless it states one; or all, if none is given. */
    public static List<Column> complete(List<Column> given, FormatType type) {
        return given.isEmpty()
                ? columns(type)
                : given.stream()
                        .map(column -> column.type() == null ? column.withType(part(column).type) : column)
                        .toList();
    }

    private static Part part(Column column) {
        String name = column.heading();
        return Arrays.stream(Part.values())
                .filter(part -> part.word().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> new RefusedException("A file that is read whole has no column \"" + name
                        + "\". It has "
                        + String.join(
                                ", ",
                                Arrays.stream(Part.values()).map(Part::word).toList()) + "."));
    }

    @Override
    public boolean next(Cells cells) throws IOException {
        if (given) {
            return false;
        }
        given = true;
        MessageDigest digest = DigestUtils.getSha256Digest();
        boolean wanted = parts.contains(Part.DATA) || parts.contains(Part.TEXT_DATA);
        byte[] content;
        long size;
        try (InputStream in = new DigestInputStream(source.open(), digest)) {
            content = in.readNBytes(wanted ? READ_ONCE : 0);
            long most = wanted ? format.limitsInForce().maxFileValueSize() + 1L : Long.MAX_VALUE;
            size = content.length + IOUtils.copyLarge(in, OutputStream.nullOutputStream(), 0, most);
        }
        if (wanted) {
            Limit.FILE_VALUE_SIZE.check(size, format.limitsInForce(), 0);
            content = size == content.length ? content : readAgain((int) size);
        }
        String sha256 = HexFormat.of().formatHex(digest.digest());
        BasicFileAttributes attributes = Files.readAttributes(source.file(), BasicFileAttributes.class);
        Path directory = Objects.requireNonNull(
                source.file().toAbsolutePath().normalize().getParent());
        cells.begin(1);
        for (Part part : parts) {
            cells.addValue(
                    switch (part) {
                        case FILE_NAME -> source.name();
                        case EXTENSION ->
                            source.name().replaceFirst("(?s).*[!/]", "").replaceFirst("(?s)^(.+\\.|.*)", "");
                        case DIRECTORY -> directory.toString();
                        case FULL_PATH ->
                            directory
                                    + (directory.getParent() == null
                                            ? ""
                                            : directory.getFileSystem().getSeparator())
                                    + source.name();
                        case SIZE -> size;
                        case CREATED_AT ->
                            Values.storable(attributes.creationTime().toInstant());
                        case MODIFIED_AT ->
                            Values.storable(attributes.lastModifiedTime().toInstant());
                        case SHA256 -> sha256;
                        case TEXT_DATA -> Text.of(content, format.charset());
                        case DATA -> content;
                    });
        }
        return true;
    }

    private byte[] readAgain(int size) throws IOException {
        Memory.neverMoreThan((long) MOST_COPIES * size);
        Memory.step(3L * size);
        byte[] content = new byte[size];
        try (InputStream in = source.open()) {
            IOUtils.readFully(in, content);
        }

        return content;
    }

    @Override
    public void close() {}
}
