package io.filebus.bench;

import io.filebus.bus.Portion;
import io.filebus.detect.Detector;
import io.filebus.format.Source;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.read.ReadSettings;
import io.filebus.read.Reading;
import io.filebus.read.Readings;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.StringJoiner;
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

/** Records a second of eight named values: as columns that predicates choose, and as a row for each value. */
@State(Scope.Benchmark)
@Fork(value = 1, jvmArgsAppend = "-Xmx256m")
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 3, time = 1)
@OperationsPerInvocation(PredicateBenchmark.RECORDS)
public class PredicateBenchmark {
    static final int RECORDS = 200_000;

    private static final int VALUES = 8;

    @Param({"XML", "JSON"})
    public FormatType type;

    private Path file;
    private ReadSettings wide;
    private ReadSettings narrow;

    @Setup
    public void write() throws IOException {
        boolean xml = type == FormatType.XML;
        String value = xml ? "<field name=\"f%d\">%d</field>" : "{\"key\":\"f%d\",\"value\":%d}";
        file = Files.createTempFile("named", "." + type.word());
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(xml ? "<rows>" : "[");
            for (int record = 0; record < RECORDS; record++) {
                var row =
                        xml ? new StringJoiner("", "<row>", "</row>\n") : new StringJoiner(",", "{\"field\":[", "]}\n");
                for (int field = 0; field < VALUES; field++) {
                    row.add(value.formatted(field, record * field));
                }
                out.write((xml || record == 0 ? "" : ",") + row);
            }
            out.write(xml ? "</rows>" : "]");
        }
        wide = settled(Format.UNKNOWN);
        narrow = settled(Format.UNKNOWN.withRowPath(xml ? "/rows/row/field" : "/field"));
    }

    private ReadSettings settled(Format format) throws IOException {
        return ReadSettings.of(
                Detector.settle(Source.of(file), new Layout(format, null), null).layout(), Instant.EPOCH);
    }

    @TearDown
    public void delete() throws IOException {
        Files.delete(file);
    }

    @Benchmark
    public void byPredicates(Blackhole sink) throws IOException {
        read(wide, RECORDS, sink);
    }

    @Benchmark
    public void rowForEachValue(Blackhole sink) throws IOException {
        read(narrow, RECORDS * VALUES, sink);
    }

    private void read(ReadSettings settings, int expected, Blackhole sink) throws IOException {
        int rows = 0;
        try (Reading reading = Readings.open(file, settings)) {
            for (Portion portion = reading.next(); portion != null; portion = reading.next()) {
                rows += portion.block().size();
                sink.consume(portion);
            }
        }
        if (rows != expected) {
            throw new IllegalStateException("Read " + rows + " rows, not " + expected);
        }
    }
}
