package io.filebus.server;

import io.filebus.project.Documents;
import io.filebus.project.InvalidException;
import io.filebus.project.Secrets;
import io.filebus.project.Url;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts or removes the parts of URLs' secrets that schemas 1 and 2 kept in the clear: in every version of a
 * connection, and in the errors that quoted one. It needs the key, so the migration only asks for it.
 */
final class ClearSecrets {
    /** An error ended with a broker's whole URL, which may since have been replaced. */
    private static final Pattern BROKER_URL = Pattern.compile("tcp://.*");

    /** With a table's name, the step that is left once its rows are changed. */
    private static final String REWRITE = "rewrite ";

    private record Messages(String table, List<String> key, String column, String filter, boolean json) {
        static Messages text(String table, String column) {
            return new Messages(table, List.of("id"), column, column + " is not null", false);
        }
    }

    private static final List<Messages> MESSAGES = List.of(
            Messages.text("run", "error"),
            Messages.text("run", "failure"),
            Messages.text("ledger_file", "reason"),
            Messages.text("file_load", "reason"),
            Messages.text("incident", "message"),
            new Messages("alert", List.of("id"), "content", "true", true),
            new Messages(
                    "project_state",
                    List.of("project", "name"),
                    "content",
                    "name like 'trigger:%' or name like 'watch:%'",
                    true));

    private record Version(
            long id,
            String name,
            JsonObject document,
            @Nullable String sealed) {}

    private final Connection store;
    private final Secrets secrets;
    private final Set<String> changedTables = new TreeSet<>();

    /** What to show for each URL that an error may have quoted. A URL comes before any that it starts with. */
    private final Map<String, String> replacements = new TreeMap<>(Comparator.reverseOrder());

    /** The URLs of whose secrets a driver may have quoted a part. */
    private final List<Url> quotedInPart = new ArrayList<>();

    private ClearSecrets(Connection store, Secrets secrets) {
        this.store = store;
        this.secrets = secrets;
    }

    /**
     * Changes the rows once for a store, in one transaction, for which other nodes wait. Then rewrites the files, at
     * each start until that has ended.
     *
     * @return whether it has rewritten files, which ends every connection to an embedded store
     */
    static boolean remove(StoreAddress address, String secretKey) throws StartException {
        try {
            try (Connection store = address.connect()) {
                if (!address.embedded()) {
                    store.setNetworkTimeout(Runnable::run, 0);
                    Sql.execute(store, "set idle_in_transaction_session_timeout = 0");
                }
                store.setAutoCommit(false);
                var work = new ClearSecrets(store, new Secrets(secretKey));
                if (work.update("delete from upgrade_step where name = 'secrets'") > 0) {
                    work.run();
                }
                store.commit();
                store.setAutoCommit(true);
                if (!work.rewriteFiles(address.embedded())) {
                    return false;
                }
            }
            try (Connection store = address.connect()) {
                Sql.execute(store, "delete from upgrade_step where name like '" + REWRITE + "%'");
            }
            return true;
        } catch (SQLException e) {
            throw new StartException("Cannot encrypt the secrets in the store at " + address, e);
        }
    }

    private void run() throws SQLException {
        for (Version version : versions()) {
            hide(version);
        }
        for (Messages messages : MESSAGES) {
            hide(messages);
        }
        for (String table : changedTables) {
            update("insert into upgrade_step (name) values (?)", REWRITE + table);
        }
    }

    /** Both databases leave replaced rows in their files. Returns whether there were any. */
    private boolean rewriteFiles(boolean embedded) throws SQLException {
        List<String> steps = Sql.texts(store, "select name from upgrade_step");
        List<String> tables = Stream.concat(
                        Stream.of("document_version"), MESSAGES.stream().map(Messages::table))
                .distinct()
                .filter(table -> steps.contains(REWRITE + table))
                .toList();
        if (!tables.isEmpty()) {
            Sql.execute(store, embedded ? "shutdown compact" : "vacuum full " + String.join(", ", tables));
        }
        return !tables.isEmpty();
    }

    /** Those that have a URL. Only the present version of a connection has {@code sealed}. */
    private List<Version> versions() throws SQLException {
        List<Version> versions = new ArrayList<>();
        try (var statement = store.createStatement();
                var row = statement.executeQuery("select d.id, d.name, d.content, c.sealed from document_version d"
                        + " left join connection_entry c on c.name = d.name and c.version = d.version"
                        + " where d.kind = 'CONNECTION'")) {
            while (row.next()) {
                JsonObject document = Documents.parse(row.getString(3)).asJsonObject();
                if (document.containsKey("url")) {
                    versions.add(new Version(row.getLong(1), row.getString(2), document, row.getString(4)));
                }
            }
        }
        return versions;
    }

    private void hide(Version version) throws SQLException {
        String stored = version.document().getString("url");
        Optional<String> whole = wholeUrl(version);
        var url = new Url(whole.orElse(stored));
        String shown = url.shown();
        if (whole.isEmpty() && stored.contains(Url.HIDDEN)) {
            // Where the secret ended can no longer be told.
            shown = shown.substring(0, shown.indexOf(Url.HIDDEN) + Url.HIDDEN.length());
        }
        if (url.hasLogin() || !shown.equals(stored)) {
            quotedInPart.add(url);
        }
        if (shown.equals(stored)) {
            return;
        }
        replacements.put(stored, shown);
        if ("".equals(version.sealed())) {
            String sealed = secrets.seal(version.document().toString());
            update("update connection_entry set sealed = ? where name = ?", sealed, version.name());
        }
        JsonObject document = Documents.JSON
                .createObjectBuilder(version.document())
                .add("url", shown)
                .build();
        update("update document_version set content = ? where id = ?", document.toString(), version.id());
        changedTables.add("document_version");
    }

    /** Empty for an old version, and for one that was sealed under another key. */
    private Optional<String> wholeUrl(Version version) {
        try {
            return Optional.ofNullable(version.sealed())
                    .map(text -> text.isEmpty() ? version.document() : Documents.parse(secrets.open(text)))
                    .map(document -> document.asJsonObject().getString("url"));
        } catch (InvalidException e) {
            return Optional.empty();
        }
    }

    private void hide(Messages messages) throws SQLException {
        String change = "update %s set %s = ? where %s = ?"
                .formatted(messages.table(), messages.column(), String.join(" = ? and ", messages.key()));
        try (var statement = store.createStatement()) {
            statement.setFetchSize(500);
            try (var row = statement.executeQuery("select %s, %s from %s where %s"
                    .formatted(
                            messages.column(),
                            String.join(", ", messages.key()),
                            messages.table(),
                            messages.filter()))) {
                while (row.next()) {
                    String text = row.getString(1);
                    String hidden = messages.json() ? hideInJson(text) : hideIn(text);
                    if (!hidden.equals(text)) {
                        List<Object> values = new ArrayList<>(List.of(hidden));
                        for (int part = 0; part < messages.key().size(); part++) {
                            values.add(row.getObject(part + 2));
                        }
                        update(change, values.toArray());
                        changedTables.add(messages.table());
                    }
                }
            }
        }
    }

    private String hideIn(String message) {
        String hidden =
                BROKER_URL.matcher(message).replaceAll(url -> Matcher.quoteReplacement(new Url(url.group()).shown()));
        for (var url : replacements.entrySet()) {
            hidden = hidden.replace(url.getKey(), url.getValue());
        }
        for (Url url : quotedInPart) {
            // In any other message, a word of the secret is there by chance.
            if (url.isNamedIn(message)) {
                hidden = url.hideIn(hidden);
            }
        }
        return hidden;
    }

    /** Only sentences are messages. Ids, times and names have no space, and stay as they are. */
    private String hideInJson(String json) {
        JsonValue before = Documents.parse(json);
        JsonValue after = mapTexts(before, text -> text.contains(" ") ? hideIn(text) : text);
        return after.equals(before) ? json : after.toString();
    }

    private static JsonValue mapTexts(JsonValue value, UnaryOperator<String> change) {
        return switch (value) {
            case JsonString text -> Documents.JSON.createValue(change.apply(text.getString()));
            case JsonArray array ->
                Documents.JSON
                        .createArrayBuilder(array.stream()
                                .map(item -> mapTexts(item, change))
                                .toList())
                        .build();
            case JsonObject object -> {
                JsonObjectBuilder changed = Documents.JSON.createObjectBuilder();
                object.forEach((key, item) -> changed.add(key, mapTexts(item, change)));
                yield changed.build();
            }
            default -> value;
        };
    }

    private int update(String sql, Object... values) throws SQLException {
        try (var statement = store.prepareStatement(sql)) {
            for (int at = 0; at < values.length; at++) {
                statement.setObject(at + 1, values[at]);
            }
            return statement.executeUpdate();
        }
    }
}
