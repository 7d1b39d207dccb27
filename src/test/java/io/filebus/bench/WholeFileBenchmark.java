package io.filebus.bench;

import io.filebus.bus.Portion;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.read.ReadSettings;
import io.filebus.read.Reading;
import io.filebus.read.Readings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Files of a megabyte a second, each as one row of text or bytes: Filebus, and the JDK reading and hashing it. */
@State(Scope.Benchmark)
@Fork(value = 1, jvmArgsAppend = "-Xmx256m")
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 2, time = 1)
public class WholeFileBenchmark {
    @Param({"TEXT", "BINARY"})
    public FormatType type;

    private Path file;

    @Setup
    public void write() throws IOException {
        file = Files.writeString(Files.createTempFile("whole", ".txt"), "Keep dry, café.\n".repeat(60_000));
    }

    @TearDown
    public void delete() throws IOException {
        Files.delete(file);
    }

    @Benchmark
    public Portion filebus() throws IOException {
        try (Reading reading =
                Readings.open(file, ReadSettings.of(new Layout(Format.UNKNOWN.withType(type), null), Instant.EPOCH))) {
            return Objects.requireNonNull(reading.next());
        }
    }

    @Benchmark
    public List<Object> bare() throws IOException, NoSuchAlgorithmException {
        byte[] bytes = Files.readAllBytes(file);
        Object value = type == FormatType.TEXT ? new String(bytes, StandardCharsets.UTF_8) : bytes;
        return List.of(value, MessageDigest.getInstance("SHA-256").digest(bytes));
    }
}
