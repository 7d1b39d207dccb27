package io.filebus.bench;

import io.filebus.layout.FormatType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Rows a second from POI's SAX reader with its DataFormatter, on the workbook of {@link StructuredBenchmark}. */
@State(Scope.Benchmark)
@Fork(value = 1, jvmArgsAppend = "-Xmx256m")
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 3, time = 1)
@OperationsPerInvocation(Orders.ROWS * Orders.COPIES)
public class PoiSaxBenchmark {
    @Benchmark
    public void formatted(OrdersWorkbook book, Blackhole sink) throws Exception {
        Orders.check(new BareLoops(sink).poiSax(book.file));
    }

    @State(Scope.Benchmark)
    public static class OrdersWorkbook {
        Path file;

        @Setup
        public void write() throws IOException {
            file = Orders.write(FormatType.XLSX);
        }

        @TearDown
        public void delete() throws IOException {
            Files.delete(file);
        }
    }
}
