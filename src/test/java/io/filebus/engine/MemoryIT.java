package io.filebus.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.fault.Failpoint;
import io.filebus.format.Samples;
import io.filebus.format.xlsx.Books;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.Session;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** In a heap of 384 MB, input near every limit loads in turn. The server ends at its first OutOfMemoryError. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MemoryIT {
    private static final int FEEDS = 6;
    private static final String LATIN =
            text(8_000_000, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
    private static final String POLISH = text(8_000_000, "abcdefghijklmnopqrstuvwxyzł");
    private static final String COLUMNS = "'columns':[{'name':'id','type':'Integer'},{'name':'text','type':'String'}]";

    private Server server;
    private Rest rest;
    private Database erp;
    private String connection;

    private static String text(int length, String letters) {
        var random = new Random(length);
        char[] chars = new char[length];
        for (int at = 0; at < length; at++) {
            chars[at] = letters.charAt(random.nextInt(letters.length()));
        }
        return new String(chars);
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.rangeClosed(1, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }

    private static byte[] csv(int rows, String text) {
        return ("id,text\n" + lines(rows, id -> id + "," + text)).getBytes(UTF_8);
    }

    @BeforeEach
    void start() {
        if (server == null || !server.process().isAlive()) {
            stop();
            server = new Server()
                    .withJavaOptions(
                            "-Xmx384m",
                            "-XX:+UseG1GC",
                            "-XX:+ExitOnOutOfMemoryError",
                            "-XX:MetaspaceSize=256m",
                            "-XX:TieredStopAtLevel=1",
                            "-Dfilebus.passwordIterations=1000",
                            "-Dfilebus.haste=5")
                    .withOpenBroker()
                    .start();
            rest = server.rest();
        }
    }

    @AfterEach
    void survived() {
        assertThat(server.console()).doesNotContain("OutOfMemoryError");
        Feed.soon().until(() -> metric("memory_used_bytes") == 0);
    }

    @AfterAll
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    private void connect() {
        erp = Postgres.shared().database();
        connection = rest.connect(erp);
    }

    private long metric(String name) {
        String line = Session.withToken(server)
                .get("/metrics")
                .body()
                .lines()
                .filter(each -> each.startsWith("filebus_" + name + " "))
                .findFirst()
                .orElse(" 0");
        return (long) Double.parseDouble(line.substring(line.indexOf(' ')));
    }

    private Feed feed(String file, byte[] content, String settings, String... operators) {
        var feed = new Feed(server);
        feed.manual(
                "'mask':'" + file + "'," + settings,
                Stream.of(operators)
                        .map(operator -> operator.replace("$", feed.name()))
                        .toArray(String[]::new));
        feed.drop(file, content, Instant.now().minusSeconds(3600));
        return feed;
    }

    /** Into the stored bus, a table, a file and a queue, which are all named after the feed. */
    private Feed everywhere(String file, byte[] content, String settings, String output) {
        return feed(
                file,
                content,
                settings,
                Feed.BUS,
                Feed.table(connection, "$", ""),
                "{'name':'file','type':'outputFile','from':'in','connection':'$','folder':'out'," + output + "}",
                "{'name':'send','type':'outputQueue','from':'in','queue':'$'}");
    }

    private JsonObject ended(int run) {
        return Feed.soon()
                .atMost(Duration.ofMinutes(15))
                .until(() -> rest.get("/runs/" + run).ok().json(), found -> !found.isNull("endedAt"));
    }

    private void loadAtOnce(List<Feed> feeds) {
        for (int run : feeds.stream().map(Feed::start).toList()) {
            JsonObject result = ended(run);
            assertThat(result.getString("status")).as("%s", result).isEqualTo("succeeded");
        }
    }

    private static <T> List<T> atOnce(List<Callable<T>> calls) throws InterruptedException {
        try (var threads = Executors.newCachedThreadPool()) {
            return threads.invokeAll(calls).stream().map(Future::resultNow).toList();
        }
    }

    private String storedDigest(Feed feed, int row, String column) {
        String line = rest.get(feed.path("/rows?limit=1&offset=" + row)).ok().body();
        return DigestUtils.md5Hex(StringUtils.substringBetween(line, "\"" + column + "\":\"", "\""));
    }

    @Test
    void sixFeedsWithHugeCellsLoadInTurnAndCanBeRead() throws InterruptedException {
        byte[] content = csv(12, LATIN);
        List<Feed> feeds = Stream.generate(() -> feed("a.csv", content, "'strict':false"))
                .limit(FEEDS)
                .toList();

        loadAtOnce(feeds);

        assertThat(feeds)
                .allSatisfy(feed ->
                        assertThat(feed.runs().getFirst().getInt("rowsRead")).isEqualTo(12));
        assertThat(atOnce(feeds.stream()
                        .<Callable<String>>map(feed -> () -> storedDigest(feed, 11, "text"))
                        .toList()))
                .containsOnly(DigestUtils.md5Hex(LATIN));
        Session admin = Session.of(server, "admin", Server.PASSWORD);
        assertThat(atOnce(feeds.stream()
                        .limit(3)
                        .<Callable<Integer>>map(feed -> () -> admin.get("/download/rows?project=" + feed.name())
                                .body()
                                .length())
                        .toList()))
                .containsOnly(content.length);
    }

    @Test
    void everyFormatNearItsLimitsReachesEveryOutput() throws IOException {
        connect();
        String jsonl = "'fileName':'a.jsonl'";
        String shared = lines(2, id -> "<row><c><v>" + id + "</v></c><c t='s'><v>0</v></c></row>");
        List<Feed> feeds = List.of(
                everywhere(
                        "a.csv",
                        ("id,text,more\n" + lines(2, id -> id + "," + POLISH + "," + POLISH)).getBytes(UTF_8),
                        "'strict':false",
                        "'fileName':'a.csv'"),
                everywhere(
                        "a.json",
                        ("[{\"id\":1,\"text\":\"" + POLISH + "\"},{\"id\":2,\"text\":\"" + POLISH + "\"}]")
                                .getBytes(UTF_8),
                        "'strict':false",
                        jsonl),
                everywhere(
                        "a.jsonl",
                        lines(2, id -> "{\"id\":" + id + ",\"text\":\"" + POLISH + "\"}")
                                .getBytes(UTF_8),
                        "'format':{'type':'jsonl'}",
                        jsonl),
                everywhere(
                        "a.xml",
                        ("<rows>" + lines(2, id -> "<row><id>" + id + "</id><text>" + POLISH + "</text></row>")
                                        + "</rows>")
                                .getBytes(UTF_8),
                        "'strict':false",
                        "'fileName':'a.xml'"),
                everywhere(
                        "a.xlsx",
                        Samples.zip(Books.withStrings(
                                Books.parts(Books.row("id", "text") + shared), "<si><t>" + POLISH + "</t></si>")),
                        COLUMNS,
                        jsonl),
                everywhere(
                        "a.zip",
                        Samples.zip(
                                Map.of("a.csv", "id,text\n1," + POLISH + "\n", "b.csv", "id,text\n2," + POLISH + "\n")),
                        COLUMNS,
                        jsonl));

        loadAtOnce(feeds);

        String digest = DigestUtils.md5Hex(POLISH);
        for (Feed feed : feeds) {
            assertThat(erp.rows("select md5(text) from " + feed.name())).containsExactly(digest, digest);
            assertThat(storedDigest(feed, 1, "text")).isEqualTo(digest);
            assertThat(server.receiveAll(feed.name()))
                    .hasSize(2)
                    .allMatch(body -> body.startsWith("{\"id\":") && body.contains("\"" + POLISH + "\""));
            String written = feed.tree().stream()
                    .filter(name -> name.startsWith("out/"))
                    .findFirst()
                    .orElseThrow();
            assertThat(Files.readString(feed.folder().resolve(written)).contains(POLISH))
                    .isTrue();
        }
    }

    @Test
    void wholeFilesAtTheirLimitReachEveryOutput() throws IOException {
        connect();
        byte[] binary = new byte[32 << 20];
        new Random(1).nextBytes(binary);
        byte[] text = POLISH.repeat(4).getBytes(UTF_8);
        List<Feed> feeds = new ArrayList<>();
        for (int pair = 0; pair < FEEDS / 2; pair++) {
            feeds.add(everywhere(
                    "a.bin",
                    binary,
                    "'emission':'file','format':{'type':'binary'},'columns':[{'name':'data'}]",
                    "'fileName':'copy','format':{'type':'binary'}"));
            feeds.add(everywhere(
                    "a.txt",
                    text,
                    "'emission':'file','format':{'type':'text'},'columns':[{'name':'textData'}]",
                    "'fileName':'copy','format':{'type':'text'}"));
        }

        loadAtOnce(feeds);

        for (int at = 0; at < FEEDS; at++) {
            Feed feed = feeds.get(at);
            String digest = DigestUtils.md5Hex(at % 2 == 0 ? binary : text);
            assertThat(erp.rows("select md5(" + (at % 2 == 0 ? "data" : "textdata") + ") from " + feed.name()))
                    .containsExactly(digest);
            assertThat(DigestUtils.md5Hex(Files.readAllBytes(feed.folder().resolve("out/copy"))))
                    .isEqualTo(digest);
        }
        assertThat(storedDigest(feeds.get(1), 0, "textData")).isEqualTo(DigestUtils.md5Hex(text));
    }

    @Test
    void theWidestWorkbooksLoad() throws IOException {
        int columns = 16_384;
        String header = Books.row(IntStream.range(0, columns)
                .mapToObj(column -> "column " + column)
                .toArray(String[]::new));
        String rows = lines(
                70,
                row -> "<row>"
                        + lines(columns, column -> "<c t='s'><v>" + (row * columns + column) % 400_000 + "</v></c>")
                        + "</row>");
        byte[] book = Samples.zip(Books.withStrings(
                Books.parts(header + rows),
                lines(400_000, at -> "<si><t>the text with the number " + at + " of this workbook</t></si>")));
        List<Feed> feeds = Stream.generate(() -> feed("a.xlsx", book, "'strict':false"))
                .limit(FEEDS)
                .toList();

        loadAtOnce(feeds);

        assertThat(feeds)
                .allSatisfy(feed -> assertThat(
                                rest.get(feed.path("/rows?offset=69")).objects())
                        .singleElement()
                        .satisfies(row -> assertThat(row.size()).isEqualTo(columns)));
    }

    @Test
    void keysRejectsQueriesAndAmendmentsWithHugeCellsLoad() throws InterruptedException {
        connect();
        String body = "id,text\n" + lines(3, id -> id + "," + POLISH + id % 2);
        Feed unique = feed(
                "a.csv",
                body.getBytes(UTF_8),
                "'maxRejects':1," + COLUMNS.replace("'String'", "'String','unique':true"));
        Feed distinct = feed(
                "a.csv",
                body.getBytes(UTF_8),
                COLUMNS,
                "{'name':'once','type':'distinct','from':'in','columns':['text']}",
                "{'name':'keep','type':'outputBus','from':'once'}");
        Feed rejects = feed(
                "a.csv",
                ("id,text\n1,a\n" + lines(8, id -> "x," + POLISH)).getBytes(UTF_8),
                "'maxRejects':8," + COLUMNS);
        Feed parallel = feed(
                "a.txt",
                lines(8, id -> id + LATIN).getBytes(UTF_8),
                "'parallel':8,'format':{'type':'fixed','header':false},'columns':[{'name':'id','type':'Integer','start':1,'width':1},{'name':'text','type':'String','start':2,'width':8000000}]");
        Feed query = new Feed(server)
                .save("{'operators':[{'name':'in','type':'inputSql','connection':'" + connection
                        + "','sql':'select repeat(md5(n::text), 250000) as text from generate_series(1, 60) n'},"
                        + Feed.BUS + "]}");
        List<Feed> feeds = List.of(unique, distinct, rejects, parallel, query);

        loadAtOnce(feeds);

        assertThat(feeds.stream().map(feed -> feed.runs().getFirst().getInt("rowsRead")))
                .containsExactly(3, 3, 9, 8, 60);
        assertThat(unique.ids()).containsExactly(1, 2);
        assertThat(distinct.rows().size()).isEqualTo(2);
        int run = rejects.runs().getFirst().getInt("id");
        List<JsonObject> bad = rest.get("/runs/" + run + "/rejects").objects();
        assertThat(bad).hasSize(8);

        JsonObject replay = rest.post(
                        "/runs/" + run + "/replay?wait=true",
                        "{'rejects':[{'id':" + bad.getFirst().getInt("id") + ",'row':{'id':'2'}}]}")
                .ok()
                .json();

        assertThat(ended(replay.getInt("id")).getString("status")).isEqualTo("succeeded");
        assertThat(storedDigest(rejects, 1, "text")).isEqualTo(DigestUtils.md5Hex(POLISH));

        String edit = "{'operators':[" + unique.input(COLUMNS) + "," + Feed.BUS + "]}";
        String sample = "{'connection':'" + unique.name() + "','file':'processed/a.csv'}";
        List<Callable<Integer>> calls = new ArrayList<>();
        for (int times = 0; times < 2; times++) {
            calls.add(() -> rest.post(unique.path("/dry-run"), edit).ok().status());
            calls.add(() -> rest.post("/catalog/detect", sample).ok().status());
            calls.add(() -> rest.post("/catalog/preview", sample).ok().status());
        }
        assertThat(atOnce(calls)).containsOnly(200);
    }

    @Test
    void aRejectThatWasCutShortIsNotLoadedWithoutItsFile() throws IOException {
        Feed feed = feed("a.csv", ("id,text\n1,a\nx," + LATIN + "\n").getBytes(UTF_8), "'maxRejects':1," + COLUMNS);
        int run = feed.runWell().getInt("id");
        Files.delete(feed.folder().resolve("processed/a.csv"));
        int reject = rest.get("/runs/" + run + "/rejects").objects().getFirst().getInt("id");

        JsonObject replay = rest.post(
                        "/runs/" + run + "/replay?wait=true", "{'rejects':[{'id':" + reject + ",'row':{'id':'2'}}]}")
                .ok()
                .json();

        assertThat(replay.getString("error")).contains("cannot be replayed without its file");
        assertThat(feed.ids()).containsExactly(1);
    }

    @Test
    void aSmallFeedPassesLoadsThatWaitAndTheyCanBeCancelled() throws SQLException {
        connect();
        erp.execute("create table big (id bigint, text text)");
        byte[] content = csv(2, POLISH);
        List<Feed> feeds = Stream.generate(() -> feed("a.csv", content, COLUMNS, Feed.table(connection, "big", "")))
                .limit(FEEDS)
                .toList();
        Feed small = feed("a.csv", csv(1, "a"), COLUMNS);
        // It has stored a checkpoint by the time that it needs memory.
        Feed resumed = feed(
                "a.csv",
                ("id,text\n" + lines(400_000, id -> id + ",row " + id) + "0," + POLISH + "\n").getBytes(UTF_8),
                COLUMNS + ",'format':{'type':'csv','encoding':'UTF-8','delimiter':',','header':true,'footerRows':0}");
        List<Integer> runs = new ArrayList<>();
        try (Connection lock = erp.connect();
                var sql = lock.createStatement()) {
            lock.setAutoCommit(false);
            sql.execute("lock table big in share mode");
            for (Feed feed : feeds) {
                long waiting = metric("memory_waiting");
                int blocked = blocked();
                runs.add(feed.start());
                Feed.soon().until(() -> metric("memory_waiting") > waiting || blocked() > blocked);
            }
            assertThat(metric("memory_waiting")).isPositive();
            assertThat(metric("memory_used_bytes")).isBetween(1L, metric("memory_budget_bytes"));

            assertThat(ended(small.start()).getString("status")).isEqualTo("succeeded");

            rest.post("/runs/" + runs.getLast() + "/cancel", "").ok();
            assertThat(ended(runs.removeLast()).getString("status")).isEqualTo("cancelled");

            runs.add(resumed.start());
            Feed.soon()
                    .until(() -> rest.get("/runs/" + runs.getLast())
                            .json()
                            .getString("waitsFor", "")
                            .equals("memory"));
        }
        assertThat(runs.stream().map(run -> ended(run).getString("status"))).containsOnly("succeeded");
        assertThat(erp.rows("select count(*) from big")).containsExactly("10");
        assertThat(resumed.runs().getFirst().getInt("rowsRead")).isEqualTo(400_001);
        assertThat(rest.get(resumed.path("/rows?offset=399999")).objects())
                .extracting(row -> row.getInt("id"))
                .containsExactly(400_000, 0);
    }

    private int blocked() {
        return erp.rows(
                        "select 1 from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()")
                .size();
    }

    @Test
    void aFileThatCanNeverFitIsRefusedWithTheHeapThatItNeeds() {
        byte[] content = new byte[100 << 20];
        new Random(1).nextBytes(content);
        Feed feed = feed(
                "a.bin", content, "'emission':'file','format':{'type':'binary','limits':{'fileValueSize':200000000}}");

        assertThat(ended(feed.start()).getString("error"))
                .contains("a.bin was refused")
                .contains("-Xmx1088m");
        assertThat(feed.file("a.bin").getString("state")).isEqualTo("refused");
    }

    private Feed sending(int rows, String lastLine) {
        return feed(
                "a.csv",
                ("id,text\n" + lines(rows, id -> id + ",the text of the row " + id) + lastLine).getBytes(UTF_8),
                COLUMNS,
                "{'name':'send','type':'outputQueue','from':'in','queue':'$'}");
    }

    /** Set {@code filebus.queues} and {@code filebus.messages} for more. */
    @Test
    void manyMessagesAreSentInBoundedMemory() throws JMSException {
        int rows = Integer.getInteger("filebus.messages", 400_000);
        List<Feed> feeds = Stream.generate(() -> sending(rows, ""))
                .limit(Integer.getInteger("filebus.queues", 1))
                .toList();

        loadAtOnce(feeds);

        assertHasEachOnce(feeds.getFirst(), rows);
    }

    @Test
    void aKillAmongTheMessagesLosesAndRepeatsNone() throws JMSException {
        Feed refused = sending(10_000, "x,y\n");
        assertThat(ended(refused.start()).getString("status")).isEqualTo("failed");
        Feed feed = sending(30_000, "");
        server.haltAt(Failpoint.AFTER_MESSAGES);
        int run = feed.start();
        assertThat(server.awaitExit()).isEqualTo(137);
        server.start();

        assertThat(ended(run).getString("status")).isEqualTo("succeeded");
        assertHasEachOnce(feed, 30_000);
        assertHasEachOnce(refused, 0);
    }

    private void assertHasEachOnce(Feed feed, int rows) throws JMSException {
        try (var factory = new ActiveMQConnectionFactory(server.brokerUrl());
                JMSContext context = factory.createContext("broker", Server.PASSWORD, JMSContext.DUPS_OK_ACKNOWLEDGE);
                JMSConsumer consumer = context.createConsumer(context.createQueue(feed.name()))) {
            for (int row = 1; row <= rows; row++) {
                Message message = consumer.receive(120_000);
                assertThat(message.getStringProperty("_AMQ_DUPL_ID"))
                        .isEqualTo(message.getStringProperty("filebusLoad") + ":send:" + row);
                assertThat(message.getBody(String.class)).startsWith("{\"id\":" + row + ",");
            }
            assertThat(consumer.receive(500)).isNull();
        }
    }
}
