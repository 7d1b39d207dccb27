package io.filebus.database;

import io.filebus.bus.Block;
import io.filebus.bus.Portion;
import io.filebus.operator.Pipeline;
import io.filebus.operator.Processed;
import io.filebus.operator.Rig;
import io.filebus.project.OutputTable;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.testing.Postgres;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Nanoseconds for a row of twelve columns, in each step between the reader and PostgreSQL's socket. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(RowPathBenchmark.ROWS)
@Fork(1)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 4, time = 1)
public class RowPathBenchmark {
    static final int ROWS = 4096;

    private final UUID load = UUID.randomUUID();
    private Block block;
    private Pipeline pipeline;
    private Mapping mapping;
    private CopyEncoder encoder;
    private long sent;

    @Setup
    public void prepare() throws SQLException {
        var random = new Random(1);
        block = Rig.block(
                "id Integer, customer Integer, qty Integer, price Decimal, amount Decimal, day Date, at DateTime,"
                        + " active Boolean, sku String, name String, city String, note String",
                IntStream.range(0, ROWS)
                        .mapToObj(row -> row + "|12506|" + random.nextInt(200) + "|"
                                + BigDecimal.valueOf(random.nextInt(99_999), 2) + "|"
                                + BigDecimal.valueOf(random.nextInt(9_999_999), 2)
                                + "|2021-08-28|2021-08-28T05:21:25|true|SKU-010931|Inês Brown|Besançon|pallet urgent "
                                + row)
                        .toArray(String[]::new));
        pipeline = Rig.apart(Rig.of("""
                {'name': 'some', 'type': 'filter', 'from': 'in', 'condition': 'qty > 10 && active'},
                {'name': 'more', 'type': 'computing', 'from': 'some', 'columns': [
                  {'name': 'gross', 'expression': 'round(qty * price * 1.23, 2)'}, {'name': 'code', 'expression': 'sku + ~/~ + city'}]},
                {'name': 'out', 'type': 'outputBus', 'from': 'more'}"""), block);
        Project project = Rig.table("");
        try (var server = Postgres.own();
                var targets = new Targets(new Rig(server.database(), Path.of("")), "benchmark")) {
            OutputTable output = project.operatorsOf(OutputTable.class).getFirst();
            mapping = targets.table(output, Parameters.bind(project, Map.of())).map(block.columns());
        }
        encoder = new CopyEncoder(mapping.columns, mapping.loadColumn, (bytes, length) -> sent += length);
    }

    @TearDown
    public void close() {
        pipeline.close();
    }

    @Benchmark
    public Processed filterAndTwoColumns() {
        return pipeline.process(new Portion(block, List.of()));
    }

    @Benchmark
    public Block checkAgainstTable() {
        return mapping.fit(block, (row, column, reason) -> {
            throw new IllegalStateException(reason);
        });
    }

    @Benchmark
    public long encodeForCopy() throws SQLException {
        encoder.write(block, load);
        return sent;
    }
}
