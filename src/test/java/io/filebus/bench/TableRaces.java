package io.filebus.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.bench.Race.Contender;
import io.filebus.bench.Race.Timed;
import io.filebus.bench.Shape.Dialect;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Files into a PostgreSQL table through the server, with ledger, digest, checks and archive, against {@code psql}. */
final class TableRaces {
    private static final String PSQL = "`psql \\copy`";

    private final Server server;
    private final Path data;
    private final Postgres postgres = Postgres.shared();
    private final Database target = postgres.database();
    private final String connection;

    TableRaces(Server server, Path data) {
        this.server = server;
        this.data = data;
        this.connection = server.rest().connect(target);
    }

    void againstCopy(Shape shape) throws Exception {
        Path plain = shape.write(data.resolve("plain.csv"), Dialect.PLAIN, 1);
        Path spelled =
                shape.dialect() == Dialect.PLAIN ? plain : shape.write(data.resolve("spelled.txt"), shape.dialect(), 1);
        double[] seconds = Race.seconds(filebus(shape, spelled, shape.layout(), table("in")), copy(shape, plain));
        Race.report("To a table: " + shape.name() + ", " + shape.rows() + " rows", seconds[0], PSQL, seconds[1]);
        Files.deleteIfExists(spelled);
        Files.deleteIfExists(plain);
    }

    /** The first file of a project that states no layout is read twice, once to settle its types. */
    void withoutLayout(Shape shape) throws Exception {
        Path plain = shape.write(data.resolve("plain.csv"), Dialect.PLAIN, 1);
        double[] seconds = Race.seconds(
                () -> filebus(shape, plain, "'mask':'*.txt'", table("in")).prepare(), copy(shape, plain));
        Race.report("To a table: the first file, with no layout", seconds[0], PSQL, seconds[1]);
        Files.delete(plain);
    }

    void withOperators(Shape shape) throws Exception {
        Path plain = shape.write(data.resolve("plain.csv"), Dialect.PLAIN, 1);
        String operators = "{'name':'some','type':'filter','from':'in','condition':'qty > 0 && price >= 0'},"
                + "{'name':'more','type':'computing','from':'some','columns':[{'name':'amount','expression':'qty * price'},{'name':'sku','expression':'lower(sku)'}]},";
        double[] seconds = Race.seconds(
                filebus(shape, plain, shape.layout(), operators + table("more")),
                filebus(shape, plain, shape.layout(), table("in")));
        Race.report("To a table, through a filter and two computed columns", seconds[0], "without them", seconds[1]);
        Files.delete(plain);
    }

    void tenTimes(int rows) throws Exception {
        Shape small = Shape.orders("", rows / 10, Dialect.PLAIN);
        Shape large = Shape.orders("", rows, Dialect.PLAIN);
        Path smallFile = small.write(data.resolve("small.csv"), Dialect.PLAIN, 1);
        Path largeFile = large.write(data.resolve("large.csv"), Dialect.PLAIN, 1);
        double[] seconds = Race.seconds(
                filebus(large, largeFile, large.layout(), table("in")),
                filebus(small, smallFile, small.layout(), table("in")));
        Race.report("To a table: " + rows + " rows", seconds[0], "ten times a tenth of them", seconds[1] * 10);
        Files.delete(smallFile);
        Files.delete(largeFile);
    }

    void smallFiles(int count) throws Exception {
        Shape shape = Shape.orders("", 20, Dialect.PLAIN);
        var feed = new Feed(server).manual(shape.layout(), table("in"));
        var round = new AtomicInteger();
        Path script = data.resolve("copies.sql");
        Path copies = Files.createDirectories(data.resolve("copies"));
        List<String> commands = new ArrayList<>();
        for (int file = 0; file < count; file++) {
            commands.add("\\copy t from '" + shape.write(copies.resolve(file + ".csv"), Dialect.PLAIN, file * 20)
                    + "' csv header");
        }
        Files.write(script, commands);
        Contender filebus = () -> {
            createTable(shape);
            int first = round.incrementAndGet() * count;
            for (int file = first; file < first + count; file++) {
                shape.write(feed.folder().resolve(file + ".csv"), Dialect.PLAIN, file * 20);
            }
            return ((Timed) feed::runWell).then(() -> expectRows(count * 20));
        };
        double[] seconds = Race.seconds(filebus, () -> {
            createTable(shape);
            return ((Timed) () -> psql("-f", script)).then(() -> expectRows(count * 20));
        });
        Race.report(count + " files of 20 rows to a table, and archived", seconds[0], "one `psql` session", seconds[1]);
    }

    private String table(String from) {
        return Feed.table(connection, "t", "").replace("'in'", "'" + from + "'");
    }

    private Contender filebus(Shape shape, Path file, String layout, String operators) {
        var feed = new Feed(server).manual(layout + ",'duplicates':'load'", operators);
        return () -> {
            createTable(shape);
            Path link = Files.createLink(feed.folder().resolve(Server.unique("file") + ".txt"), file);
            return ((Timed) feed::runWell).then(() -> {
                expectRows(shape.goodRows());
                Files.delete(feed.folder().resolve("processed").resolve(link.getFileName()));
            });
        };
    }

    private Contender copy(Shape shape, Path file) {
        return () -> {
            createTable(shape);
            return ((Timed) () -> psql("-c", "\\copy t from '" + file + "' csv header"))
                    .then(() -> expectRows(shape.rows()));
        };
    }

    private void psql(String option, Object argument) throws IOException, InterruptedException {
        String address = "postgresql://" + target.user() + "@127.0.0.1:" + postgres.port() + "/" + target.name()
                + "?client_encoding=UTF8";
        Race.execute(Postgres.psql(), "-X", "-q", "-v", "ON_ERROR_STOP=1", option, argument, address);
    }

    private void createTable(Shape shape) {
        target.execute(
                "drop table if exists t",
                "create table t (" + shape.tableColumns() + ") with (autovacuum_enabled = off)",
                "checkpoint");
    }

    private void expectRows(int count) {
        assertThat(target.rows("select count(*) from t")).containsExactly(Integer.toString(count));
    }
}
