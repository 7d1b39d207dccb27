package io.filebus.bench;

import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.detect.Detector;
import io.filebus.format.Source;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.read.ReadSettings;
import io.filebus.read.Reading;
import io.filebus.read.Readings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Rows a second from CSV and fixed width to typed values: Filebus with a layout, and a bare loop. */
@State(Scope.Benchmark)
@Fork(value = 1, jvmArgsAppend = "-Xmx256m")
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@OperationsPerInvocation(Orders.ROWS * Orders.COPIES)
public class FlatBenchmark {
    @Param({"CSV", "FIXED"})
    public FormatType type;

    private Path file;
    private ReadSettings settings;

    @Setup
    public void write() throws IOException {
        file = Orders.write(type);
        Layout given = type == FormatType.FIXED ? Orders.fixedLayout() : Layout.UNKNOWN;
        settings = ReadSettings.of(Detector.settle(Source.of(file), given, null).layout(), Instant.EPOCH);
    }

    @TearDown
    public void delete() throws IOException {
        Files.delete(file);
    }

    @Benchmark
    public void filebus() throws IOException {
        read(1);
    }

    /** CSV is not split, so it shows the serial rate here. */
    @Benchmark
    public void filebusOnTwoThreads() throws IOException {
        read(2);
    }

    @Benchmark
    public void bare(Blackhole sink) throws IOException {
        var loops = new BareLoops(sink);
        Orders.check(type == FormatType.CSV ? loops.fastCsv(file) : loops.slices(file));
    }

    private void read(int threads) throws IOException {
        try (Reading reading = Readings.open(file, settings)) {
            Orders.check(reading.split(threads).parallelStream()
                    .mapToInt(FlatBenchmark::count)
                    .sum());
        }
    }

    private static int count(Portions portions) {
        int rows = 0;
        try {
            for (Portion portion = portions.next(); portion != null; portion = portions.next()) {
                rows += portion.block().size();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }
}
