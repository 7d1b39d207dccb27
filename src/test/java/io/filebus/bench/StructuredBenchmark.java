package io.filebus.bench;

import io.filebus.bus.Portion;
import io.filebus.detect.Detector;
import io.filebus.format.Source;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.read.ReadSettings;
import io.filebus.read.Reading;
import io.filebus.read.Readings;
import java.io.IOException;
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

/** Rows a second from workbooks, XML, JSON and JSON Lines to typed values: Filebus with a layout, and a bare library loop. */
@State(Scope.Benchmark)
@Fork(value = 1, jvmArgsAppend = "-Xmx256m")
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 3, time = 1)
@OperationsPerInvocation(Orders.ROWS * Orders.COPIES)
public class StructuredBenchmark {
    @Param({"XLSX", "HTML", "SPREADSHEETML", "XML", "JSON", "JSONL"})
    public FormatType type;

    private Path file;
    private ReadSettings settings;

    @Setup
    public void write() throws IOException {
        file = Orders.write(type);
        settings = ReadSettings.of(
                Detector.settle(Source.of(file), Layout.UNKNOWN, null).layout(), Instant.EPOCH);
    }

    @TearDown
    public void delete() throws IOException {
        Files.delete(file);
    }

    @Benchmark
    public void filebus(Blackhole sink) throws IOException {
        int rows = 0;
        try (Reading reading = Readings.open(file, settings)) {
            for (Portion portion = reading.next(); portion != null; portion = reading.next()) {
                rows += portion.block().size();
                sink.consume(portion);
            }
        }
        Orders.check(rows);
    }

    @Benchmark
    public void bare(Blackhole sink) throws Exception {
        var loops = new BareLoops(sink);
        Orders.check(
                switch (type) {
                    case XLSX -> loops.aaltoOnSheet(file);
                    case HTML -> loops.jsoup(file);
                    case SPREADSHEETML -> loops.aaltoOnXmlSpreadsheet(file);
                    case XML -> loops.aalto(file);
                    default -> loops.jackson(file);
                });
    }
}
