package io.filebus.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** A project of a test's own, with a folder and a folder connection of the same name. Its input is called {@code in}. */
public final class Feed {
    public static final String BUS = "{'name':'keep','type':'outputBus','from':'in'}";
    public static final String COLUMNS = "'columns':[{'name':'id','type':'Integer'},{'name':'qty','type':'Integer'}]";

    private final Rest rest;
    private final String name = Server.unique("feed");
    private final Path folder;

    public Feed(Server server) {
        rest = server.rest();
        folder = server.files().resolve(name);
        rest.put("/connections/" + name, "{'type':'folder','path':'" + name + "'}")
                .ok();
    }

    /** Waits long enough for a busy machine. */
    public static ConditionFactory soon() {
        return await().atMost(Duration.ofMinutes(2)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(100));
    }

    public static String table(String connection, String table, String more) {
        return "{'name':'%s','type':'outputTable','from':'in','connection':'%s','table':'%s'%s}"
                .formatted(table, connection, table, more.isEmpty() ? "" : "," + more);
    }

    public String name() {
        return name;
    }

    public Path folder() {
        return folder;
    }

    /** The input with the given settings. Unless they say otherwise, its files need no time to settle. */
    public String input(String settings) {
        return "{'name':'in','type':'inputFile','connection':'" + name + "'"
                + (settings.contains("settleSeconds") || settings.contains("marker") ? "" : ",'settleSeconds':0")
                + (settings.isEmpty() ? "" : "," + settings) + "}";
    }

    /** Saves a project that runs only when asked to. Without further operators, it feeds the stored bus. */
    public Feed manual(String settings, String... operators) {
        return save("{'operators':[" + operators(settings, operators) + "]}");
    }

    /** The same, enabled and with a file trigger. */
    public Feed watched(String settings, String... operators) {
        return save("{'enabled':true,'operators':[" + operators(settings, operators)
                + "],'triggers':[{'type':'file','operator':'in'}]}");
    }

    private String operators(String settings, String... operators) {
        return input(settings) + "," + (operators.length == 0 ? BUS : String.join(",", operators));
    }

    public Feed save(String document) {
        rest.put(path(""), document).ok();
        return this;
    }

    public String path(String more) {
        return "/projects/" + name + more;
    }

    /** Puts a file in the folder in one step. */
    public Path drop(String file, String content) {
        return drop(file, content.getBytes(StandardCharsets.UTF_8), Instant.now());
    }

    public Path drop(String file, String content, String modified) {
        return drop(file, content.getBytes(StandardCharsets.UTF_8), Instant.parse(modified));
    }

    public Path drop(String file, byte[] content, Instant modified) {
        return Server.unchecked(() -> {
            Path draft = Files.write(Files.createTempFile(folder.getParent(), ".draft", ""), content);
            Files.setLastModifiedTime(draft, FileTime.from(modified));
            Files.createDirectories(folder.resolve(file).getParent());
            return Files.move(draft, folder.resolve(file), StandardCopyOption.ATOMIC_MOVE);
        });
    }

    public void append(String file, String content) {
        Server.unchecked(() -> Files.writeString(folder.resolve(file), content, StandardOpenOption.APPEND));
    }

    /** Runs the project, and returns the run once it has ended. */
    public JsonObject run() {
        return run("{}");
    }

    public JsonObject run(String parameters) {
        return rest.post(path("/runs?wait=true"), "{'parameters':" + parameters + "}")
                .ok()
                .json();
    }

    /** Starts a run, and returns its id at once. */
    public int start() {
        return rest.post(path("/runs"), "").ok().json().getInt("id");
    }

    /** The status that the run ends with. */
    public String outcome(int run) {
        return rest.get("/runs/" + run + "?wait=true").ok().json().getString("status");
    }

    public JsonObject runWell() {
        JsonObject run = run();
        assertThat(run.getString("status")).as("%s", run).isEqualTo("succeeded");
        return run;
    }

    public List<JsonObject> runs() {
        return runs("limit=10000");
    }

    public List<JsonObject> runs(String query) {
        return rest.get(path("/runs?" + query)).array();
    }

    public List<String> rows() {
        return rest.get(path("/rows")).lines();
    }

    /** The column {@code id} of the visible rows. */
    public List<Integer> ids() {
        return rest.get(path("/rows")).objects().stream()
                .map(row -> row.getInt("id"))
                .toList();
    }

    /** Newest first. */
    public List<JsonObject> ledger() {
        return rest.get(path("/files?limit=100000")).array();
    }

    /** The newest record of that name, or an empty object. */
    public JsonObject file(String file) {
        return ledger().stream()
                .filter(each -> each.getString("name").equals(file))
                .findFirst()
                .orElse(JsonValue.EMPTY_JSON_OBJECT);
    }

    /** Waits until the newest record of that name is in the state, and returns it. */
    public JsonObject awaitFile(String file, String state) {
        return soon().until(() -> file(file), found -> state.equals(found.getString("state", "")));
    }

    /** Asks for a deed on the newest record of that name, such as {@code retry}. */
    public Rest.Answer act(String file, String deed) {
        return rest.post(
                "/files/" + file(file).getInt("id") + "/" + deed + (deed.contains("?") ? "&" : "?") + "wait=true", "");
    }

    /** Every file under the folder, by its path from there. */
    public List<String> tree() {
        return Server.unchecked(() -> {
            try (Stream<Path> all = Files.walk(folder)) {
                return all.filter(Files::isRegularFile)
                        .map(file -> folder.relativize(file).toString())
                        .sorted()
                        .toList();
            }
        });
    }

    public void awaitTree(String... files) {
        soon().ignoreExceptionsInstanceOf(IllegalStateException.class)
                .untilAsserted(() -> assertThat(tree()).containsExactlyInAnyOrder(files));
    }
}
