package io.filebus.server;

import io.filebus.project.Documents;
import jakarta.json.bind.JsonbException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** Fills an empty store from a backup, in one transaction, and then brings it up to this version. */
public final class Restore {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();
    private static final int BATCH_ROWS = 500;
    private static final int BATCH_BYTES = 4 << 20;
    private static final int MANIFEST_BYTES = 1 << 20;

    private Restore() {}

    public static Manifest manifest(Path archive) throws StartException, IOException {
        try (ZipInputStream zip = open(archive)) {
            ZipEntry first = zip.getNextEntry();
            if (first == null || !first.getName().equals(Manifest.ENTRY)) {
                throw new StartException(archive + " is not a backup of Filebus.");
            }
            return Documents.readPlain(
                    new String(zip.readNBytes(MANIFEST_BYTES), StandardCharsets.UTF_8), Manifest.class);
        } catch (ZipException | EOFException | JsonbException e) {
            throw damaged(archive, e);
        }
    }

    public static void restore(Path archive, StoreAddress store) throws StartException, SQLException, IOException {
        Manifest manifest = manifest(archive);
        try (Connection connection = store.connect();
                ZipInputStream zip = open(archive)) {
            if (!store.knows(manifest.schema())) {
                throw new StartException("The backup was made by a newer Filebus (schema " + manifest.schema()
                        + "). Restore it with that version.");
            }
            requireEmpty(store, connection, manifest);
            store.migrateTo(manifest.schema());
            Schema schema = Schema.of(manifest.schema());
            // First, since H2 commits at each of these.
            for (String name : schema.sequences()) {
                Sql.execute(
                        connection,
                        "alter sequence " + name + " restart with "
                                + manifest.sequences().get(name));
            }
            if (!store.embedded()) {
                Sql.execute(connection, "set idle_in_transaction_session_timeout = 0");
            }
            connection.setAutoCommit(false);
            Map<String, Long> read = new HashMap<>();
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                for (Schema.Table table : schema.tables()) {
                    if (entry.getName().equals(table.name() + ".jsonl")) {
                        read.put(table.name(), fill(connection, table, zip));
                    }
                }
            }
            if (!read.equals(manifest.rows())) {
                throw new ZipException("it does not have the rows that it lists");
            }
            markRestored(connection, manifest);
            connection.commit();
        } catch (ZipException | EOFException | JacksonException e) {
            throw damaged(archive, e);
        }
        store.migrate();
    }

    /** Each project then holds the files that its outputs may have got after the backup. */
    private static void markRestored(Connection connection, Manifest manifest) throws SQLException {
        Sql.execute(connection, "delete from project_state where name = 'restored'");
        try (var insert = connection.prepareStatement(
                "insert into project_state (project, name, content) select name, 'restored', ? from project_entry where not deleted")) {
            insert.setString(
                    1,
                    Documents.writePlain(Map.of(
                            "backupAt",
                            manifest.madeAt(),
                            "restoredAt",
                            Instant.now().toString())));
            insert.executeUpdate();
        }
    }

    private static void requireEmpty(StoreAddress store, Connection connection, Manifest manifest)
            throws StartException, SQLException {
        Optional<String> version = store.version();
        if (version.isEmpty()) {
            return;
        }
        boolean empty = version.get().equals(manifest.schema());
        for (Schema.Table table : Schema.of(version.get()).tables()) {
            empty &= table.count(connection) == 0;
        }
        if (!empty) {
            throw new StartException("The store at " + store + " is not empty, and nothing was changed. Restore into a"
                    + " new home or a new database, before Filebus first starts on it.");
        }
    }

    private static long fill(Connection connection, Schema.Table table, InputStream in)
            throws SQLException, ZipException {
        String marks = String.join(", ", Collections.nCopies(table.columns().size(), "?"));
        try (var insert = connection.prepareStatement(
                        "insert into " + table.name() + " (" + table.columnList() + ") values (" + marks + ")");
                JsonParser json = JSON.createParser(ObjectReadContext.empty(), CloseShieldInputStream.wrap(in))) {
            long rows = 0;
            long sentBytes = 0;
            while (json.nextToken() == JsonToken.START_OBJECT) {
                for (int i = 0; i < table.columns().size(); i++) {
                    if (!table.columns().get(i).equals(json.nextName())) {
                        throw new ZipException("a row of " + table.name() + " lacks "
                                + table.columns().get(i));
                    }
                    Schema.Kind kind = table.kinds().get(i);
                    insert.setObject(
                            i + 1, json.nextToken() == JsonToken.VALUE_NULL ? null : value(json, kind), kind.sqlType);
                }
                json.nextToken();
                insert.addBatch();
                long bytes = json.currentLocation().getByteOffset();
                if (++rows % BATCH_ROWS == 0 || bytes - sentBytes > BATCH_BYTES) {
                    insert.executeBatch();
                    sentBytes = bytes;
                }
            }
            insert.executeBatch();
            return rows;
        }
    }

    private static Object value(JsonParser json, Schema.Kind kind) {
        return switch (kind) {
            case WHOLE -> json.getLongValue();
            case REAL -> Double.valueOf(json.getString());
            case TRUTH -> json.getBooleanValue();
            case TEXT -> json.getString();
            case BYTES -> json.getBinaryValue();
        };
    }

    private static ZipInputStream open(Path archive) throws IOException {
        return new ZipInputStream(new BufferedInputStream(Files.newInputStream(archive), 1 << 16));
    }

    private static StartException damaged(Path archive, Exception fault) {
        return new StartException(
                "The backup " + archive + " is damaged or cut short, and nothing was restored", fault);
    }
}
