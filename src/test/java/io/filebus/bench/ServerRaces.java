package io.filebus.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.filebus.bench.Race.Contender;
import io.filebus.bench.Race.Timed;
import io.filebus.bench.Shape.Dialect;
import io.filebus.testing.Feed;
import io.filebus.testing.Server;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.commons.io.file.PathUtils;

/** What the server does without a target database: the stored bus, pickup and sweeps. */
final class ServerRaces {
    private static final int BARE_BLOCK_ROWS = 5_000;

    private final Server server;
    private final Path data;

    ServerRaces(Server server, Path data) {
        this.server = server;
        this.data = data;
    }

    void storedBus(Shape shape) throws Exception {
        Path file = shape.write(data.resolve("bus.csv"), Dialect.PLAIN, 1);
        double[] seconds = Race.seconds(run(file, shape, shape.layout(), Feed.BUS), () -> {
            PathUtils.cleanDirectory(Files.createDirectories(data.resolve("h2")));
            return () -> bareBlocks(file, data.resolve("h2/bare"));
        });
        Race.report(
                "To the stored bus on H2, " + shape.rows() + " rows",
                seconds[0],
                "a bare loop of LZ4 blocks into H2",
                seconds[1]);
        Files.delete(file);
    }

    /** A filter that passes nothing but uses every column, so that all are parsed and none is written. */
    void parallel(Shape shape) throws Exception {
        Path file = shape.write(data.resolve("fixed.txt"), Dialect.FIXED, 1);
        String drop =
                "{'name':'none','type':'filter','from':'in','condition':'id < 0'},{'name':'keep','type':'outputBus','from':'none'}";
        double[] seconds = Race.seconds(
                run(file, shape, shape.layout() + ",'parallel':2", drop), run(file, shape, shape.layout(), drop));
        Race.report("Fixed width, only parsed, `parallel` 2", seconds[0], "a serial read", seconds[1]);
        Files.delete(file);
    }

    private Contender run(Path file, Shape shape, String layout, String operators) {
        var feed = new Feed(server).manual(layout + ",'duplicates':'load'", operators);
        return () -> {
            Path link = Files.createLink(feed.folder().resolve(Server.unique("file") + ".txt"), file);
            Timed run = () -> assertThat(feed.runWell().getInt("rowsAccepted")).isEqualTo(shape.rows());
            return run.then(
                    () -> Files.delete(feed.folder().resolve("processed").resolve(link.getFileName())));
        };
    }

    /** FastCSV, values typed with no checks, and a block committed and synced at a time. */
    private static void bareBlocks(Path file, Path store) throws IOException, SQLException {
        try (var h2 = DriverManager.getConnection("jdbc:h2:" + store + ";MAX_COMPACT_TIME=0");
                var sql = h2.createStatement();
                CsvReader<CsvRecord> csv = CsvReader.builder().ofCsvRecord(file)) {
            sql.execute("create table blocks (id int auto_increment primary key, content blob)");
            csv.skipLines(1);
            ByteBuffer block = ByteBuffer.allocate(BARE_BLOCK_ROWS * 256);
            int rows = 0;
            for (Iterator<CsvRecord> records = csv.iterator(); records.hasNext(); ) {
                putRow(records.next(), block);
                if (++rows % BARE_BLOCK_ROWS == 0 || !records.hasNext()) {
                    try (var insert = h2.prepareStatement("insert into blocks (content) values (?)")) {
                        insert.setBytes(
                                1,
                                LZ4Factory.fastestInstance()
                                        .fastCompressor()
                                        .compress(block.array(), 0, block.position()));
                        insert.executeUpdate();
                    }
                    sql.execute("checkpoint sync");
                    block.clear();
                }
            }
        }
    }

    private static void putRow(CsvRecord row, ByteBuffer block) {
        block.putLong(Long.parseLong(row.getField(0)))
                .putInt(Integer.parseInt(row.getField(1)))
                .putInt(Integer.parseInt(row.getField(2)));
        block.putLong(new BigDecimal(row.getField(3)).movePointRight(2).longValue())
                .putLong(new BigDecimal(row.getField(4)).movePointRight(2).longValue());
        String at = row.getField(6);
        long seconds = Integer.parseInt(at, 11, 13, 10) * 3600L
                + Integer.parseInt(at, 14, 16, 10) * 60L
                + Integer.parseInt(at, 17, 19, 10);
        block.putInt((int) epochDay(row.getField(5)))
                .putLong(epochDay(at) * 86_400 + seconds)
                .put((byte) (row.getField(7).equals("true") ? 1 : 0));
        for (int text = 8; text < 12; text++) {
            byte[] bytes = row.getField(text).getBytes(StandardCharsets.UTF_8);
            block.put((byte) bytes.length).put(bytes);
        }
    }

    private static long epochDay(String text) {
        return LocalDate.of(
                        Integer.parseInt(text, 0, 4, 10),
                        Integer.parseInt(text, 5, 7, 10),
                        Integer.parseInt(text, 8, 10, 10))
                .toEpochDay();
    }

    /** From the rename of a small file until REST shows its rows; then the same while another project loads a huge one. */
    void latency(Shape huge) throws Exception {
        var feed = new Feed(server).watched(Feed.COLUMNS);
        var ids = new AtomicInteger();
        DoubleSupplier one = () -> {
            int id = ids.getAndIncrement();
            long start = System.nanoTime();
            feed.drop(id + ".csv", "id,qty\n" + id + ",1\n");
            await().pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> !server.rest()
                            .get(feed.path("/rows?offset=" + id))
                            .lines()
                            .isEmpty());
            return (System.nanoTime() - start) / 1e9;
        };
        Race.report(
                "From a ready file to its rows",
                Race.median(DoubleStream.generate(one).limit(41).toArray()),
                "the goal",
                0.5);

        Path file = huge.write(data.resolve("huge.csv"), Dialect.PLAIN, 1);
        Timed load = run(file, huge, huge.layout(), Feed.BUS).prepare();
        var loading = CompletableFuture.supplyAsync(() -> Server.unchecked(() -> {
            load.run();
            return true;
        }));
        double[] meanwhile = DoubleStream.generate(one)
                .takeWhile(seconds -> !loading.isDone())
                .toArray();
        loading.join();
        Race.report("The same, while another project loads a huge file", Race.median(meanwhile), "the goal", 0.5);
        server.rest().delete(feed.path("")).ok();
        Files.delete(file);
    }

    /** The ledger gets {@code others} more records, of other projects. */
    void sweep(int files, int others) throws Exception {
        var feed = new Feed(server).manual(Feed.COLUMNS + ",'afterRead':{'action':'none'}");
        for (int id = 0; id < files; id++) {
            Files.writeString(feed.folder().resolve(id + ".csv"), "id,qty\n" + id + ",1\n");
        }
        assertThat(feed.runWell().getInt("rowsRead")).isEqualTo(files);
        server.stop();
        try (var store = FullStore.embeddedIn(server).connect()) {
            new FullStore(store).fillLedger(others);
        }
        server.start();
        double[] seconds = Race.seconds(
                () -> () -> assertThat(feed.runWell().getInt("rowsRead")).isZero(), () -> () -> {
                    try (DirectoryStream<Path> entries = Files.newDirectoryStream(feed.folder())) {
                        for (Path entry : entries) {
                            Files.readAttributes(entry, BasicFileAttributes.class);
                        }
                    }
                });
        Race.report(
                "A run that scans " + files + " loaded files, with " + (files + others) + " in the ledger",
                seconds[0],
                "a listing with attributes",
                seconds[1]);
    }
}
