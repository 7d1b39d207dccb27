package io.filebus.format;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.ProxyInputStream;

/** Bytes that can be read from their start any number of times: a file, or an entry of an archive. */
public interface Source {
    /** The file's name, and after a {@code !} the entry's if it is an archive. */
    String name();

    /** The file that holds the bytes, on any file system. For an entry, that is the archive. */
    Path file();

    InputStream open() throws IOException;

    static Source of(Path file) {
        return new Plain(String.valueOf(file.getFileName()), file);
    }

    /** Bytes in memory, which have no name or file. */
    static Source of(byte[] bytes) {
        return new Streamed("", Path.of(""), () -> new ByteArrayInputStream(bytes));
    }

    /** The same bytes. After each read, the meter is told how many that stream has given so far. */
    default Source metered(LongConsumer meter) {
        return new Streamed(name(), file(), () -> new ProxyInputStream(open()) {
            private long count;

            @Override
            protected void afterRead(int read) {
                count += Math.max(0, read);
                meter.accept(count);
            }
        });
    }

    /** A file as it is, which a reader may therefore also open for random access. */
    record Plain(String name, Path file) implements Source {
        @Override
        public InputStream open() throws IOException {
            return Files.newInputStream(file);
        }
    }

    /** Bytes that can only be read in order. */
    record Streamed(String name, Path file, IOSupplier<InputStream> opener) implements Source {
        @Override
        public InputStream open() throws IOException {
            return opener.get();
        }
    }

    /** One of the worksheets that a glob asks for, which is read like an entry of an archive. */
    record Worksheet(Source workbook, String sheet) implements Source {
        @Override
        public String name() {
            return workbook.name() + "!" + sheet;
        }

        @Override
        public Path file() {
            return workbook.file();
        }

        @Override
        public InputStream open() throws IOException {
            return workbook.open();
        }
    }

    /** A source of which only the first rows are wanted, so that no reader need go to its end to complete them. */
    record Start(Source whole) implements Source {
        @Override
        public String name() {
            return whole.name();
        }

        @Override
        public Path file() {
            return whole.file();
        }

        @Override
        public InputStream open() throws IOException {
            return whole.open();
        }
    }
}
