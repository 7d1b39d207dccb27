package io.filebus.format.whole;

import static io.filebus.format.Samples.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.ColumnType;
import io.filebus.format.Samples;
import io.filebus.format.Source;
import io.filebus.format.archive.Archives;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WholeReaderTest {
    @TempDir
    Path folder;

    private static List<String> read(Source source, Format format, String... names) throws IOException {
        return records(new WholeReader(
                source,
                format,
                Arrays.stream(names)
                        .map(name -> Column.of(name, ColumnType.STRING))
                        .toList()));
    }

    @Test
    void aFileIsOneRowWithItsMetadata() throws IOException {
        Path file = Files.setLastModifiedTime(
                Files.writeString(folder.resolve("a.b.txt"), "abc"), FileTime.fromMillis(60_000));
        assertThat(read(
                        Source.of(file),
                        Format.UNKNOWN,
                        "fileName",
                        "extension",
                        "directory",
                        "fullPath",
                        "size",
                        "modifiedAt",
                        "sha256",
                        "data"))
                .containsExactly("a.b.txt|txt|" + folder + "|" + file + "|3|1970-01-01T00:01:00Z"
                        + "|ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad|YWJj");
        assertThat(WholeReader.columns(FormatType.TEXT))
                .extracting(Column::name)
                .endsWith("sha256", "textData");
        assertThat(WholeReader.columns(FormatType.BINARY))
                .extracting(Column::name)
                .endsWith("sha256", "data");
    }

    @Test
    void aFilesTimeIsNoFinerThanADatabaseKeeps() throws IOException {
        Path file = Files.setLastModifiedTime(
                Files.writeString(folder.resolve("a"), ""), FileTime.from(Instant.ofEpochSecond(60, 123_456_789)));
        assertThat(read(Source.of(file), Format.UNKNOWN, "modifiedAt")).containsExactly("1970-01-01T00:01:00.123456Z");
    }

    @Test
    void textLosesOnlyItsByteOrderMark() throws IOException {
        Path file = Files.writeString(folder.resolve("README"), "\uFEFF a\r\nb\r");
        assertThat(read(Source.of(file), Format.UNKNOWN, "extension", "textData"))
                .containsExactly("| a\r\nb\r");
    }

    @Test
    void anEntryHasItsOwnNameAndSize() throws IOException {
        Path file = Files.write(folder.resolve("a.zip"), Samples.zip(Map.of("in/b.txt", "abc")));
        assertThat(read(
                        Archives.entries(file, Limits.DEFAULT).getFirst(),
                        Format.UNKNOWN,
                        "fileName",
                        "extension",
                        "size"))
                .containsExactly("a.zip!in/b.txt|txt|3");
    }

    @Test
    void theLimitHoldsOnlyWhereContentIsAskedFor() throws IOException {
        Source source = Source.of(Files.writeString(folder.resolve("a"), "abcd"));
        Format format = Format.UNKNOWN.withLimits(new Limits(null, null, null, null, null, 3));
        assertThat(read(source, format, "size")).containsExactly("4");
        assertThatThrownBy(() -> read(source, format, "data")).hasMessageContaining("format.limits.fileValueSize");
    }
}
