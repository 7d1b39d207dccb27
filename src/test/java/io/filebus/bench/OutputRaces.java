package io.filebus.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.bench.Race.Contender;
import io.filebus.bench.Race.Timed;
import io.filebus.bench.Shape.Dialect;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.MariaDb;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The same file through each operator and into each output, against the stored bus: a search for slow corners. */
final class OutputRaces {
    private final Server server;
    private final Shape shape;
    private final Path file;
    private final Map<String, Contender> contenders = new LinkedHashMap<>();

    OutputRaces(Server server, Path data, int rows) throws IOException {
        this.server = server;
        this.shape = Shape.orders("", rows, Dialect.PLAIN);
        this.file = shape.write(data.resolve("outputs.csv"), Dialect.PLAIN, 1);
    }

    void all() throws Exception {
        add("bus", Feed.BUS);
        Database postgres = Postgres.shared().database();
        table("A PostgreSQL table", postgres, "appended", "");
        table("The same, `replace`", postgres, "replaced", "'mode':'replace'");
        table("The same, `upsert` of rows that are all there", postgres, "merged", "'mode':'upsert','key':['id']");
        Path driver = Path.of(org.mariadb.jdbc.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Files.copy(driver, server.home().resolve("drivers/mariadb.jar"));
        table("A MariaDB table", MariaDb.shared().database(), "appended", "");
        table(
                "An H2 table",
                new Database("h2", "jdbc:h2:" + server.files().resolve("target"), "sa", ""),
                "appended",
                "");
        server.rest()
                .put("/connections/written", "{'type':'folder','path':'written'}")
                .ok();
        for (String type : List.of("csv", "jsonl", "xml", "xlsx")) {
            add(
                    "A file, " + type,
                    "{'name':'out','type':'outputFile','from':'in','connection':'written','fileName':'${name}." + type
                            + "'}");
        }
        add("A queue, a persistent message a row", "{'name':'out','type':'outputQueue','from':'in','queue':'bench'}");
        add("`distinct`, to the bus", "{'name':'once','type':'distinct','from':'in'}," + bus("once"));
        add(
                "`switch`, to two buses",
                "{'name':'by','type':'switch','from':'in','cases':[{'name':'few','condition':'qty < 100'}]},"
                        + bus("by.few") + "," + bus("by.default"));
        readBack(postgres);

        double[] seconds = Race.seconds(contenders.values().toArray(Contender[]::new));
        List<String> names = List.copyOf(contenders.keySet());
        for (int each = 1; each < seconds.length; each++) {
            Race.report(
                    names.get(each) + ": " + shape.rows() + " rows", seconds[each], "to the stored bus", seconds[0]);
        }
    }

    private void readBack(Database postgres) {
        var query = new Feed(server)
                .save("{'operators':[{'name':'in','type':'inputSql','connection':'"
                        + server.rest().connect(postgres) + "','sql':'select * from replaced'}," + Feed.BUS + "]}");
        contenders.put("`inputSql`, to the bus", () -> () -> expectAll(query));
        contenders.put(
                "The stored bus over REST",
                () -> () -> assertThat(server.rest()
                                .get(query.path("/rows?limit=" + shape.rows()))
                                .body()
                                .lines()
                                .count())
                        .isEqualTo(shape.rows()));
    }

    private static String bus(String from) {
        return "{'name':'" + Server.unique("bus") + "','type':'outputBus','from':'" + from + "'}";
    }

    private void table(String name, Database database, String table, String settings) {
        add(name, Feed.table(server.rest().connect(database), table, settings));
    }

    private void add(String name, String operators) {
        var feed = new Feed(server).manual(shape.layout() + ",'duplicates':'load'", operators);
        contenders.put(name, () -> {
            Files.copy(file, feed.folder().resolve(Server.unique("file") + ".csv"));
            return (Timed) () -> expectAll(feed);
        });
    }

    private void expectAll(Feed feed) {
        assertThat(feed.runWell().getInt("rowsAccepted")).isEqualTo(shape.rows());
    }
}
