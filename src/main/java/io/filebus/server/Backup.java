package io.filebus.server;

import io.filebus.home.Passwords;
import io.filebus.project.Documents;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Writes the store, as it is at one moment, to a zip archive that either kind of database can restore. */
public final class Backup {
    private static final JsonFactory JSON =
            JsonFactory.builder().rootValueSeparator("\n").build();
    private static final int ROWS_AT_A_TIME = 500;
    private static final int BLOCKS_AT_A_TIME = 8;

    private Backup() {}

    /** Nodes may go on working meanwhile. The archive has the secrets as they are stored, and not their key. */
    public static Manifest write(StoreAddress store, Optional<String> secretKey, OutputStream out)
            throws StartException, SQLException, IOException {
        String version = store.requireVersion();
        Schema schema = Schema.of(version);
        try (Connection connection = store.connect()) {
            beginSnapshot(store, connection);
            Manifest manifest = describe(store, connection, schema, version, secretKey);
            // Not closed after a failure, which would end the archive as if it were whole.
            var zip = new ZipOutputStream(new BufferedOutputStream(CloseShieldOutputStream.wrap(out), 1 << 16));
            zip.setLevel(Deflater.BEST_SPEED);
            zip.putNextEntry(new ZipEntry(Manifest.ENTRY));
            zip.write(Documents.writePlain(manifest).getBytes(StandardCharsets.UTF_8));
            for (Schema.Table table : schema.tables()) {
                zip.putNextEntry(new ZipEntry(table.name() + ".jsonl"));
                write(connection, table, zip);
            }
            zip.close();
            return manifest;
        } catch (JacksonException e) {
            throw new IOException(e);
        }
    }

    private static void beginSnapshot(StoreAddress store, Connection connection) throws SQLException {
        // A slow reader of the archive leaves the transaction idle; H2 would gather each table before giving a row.
        Sql.execute(
                connection,
                store.embedded() ? "set lazy_query_execution true" : "set idle_in_transaction_session_timeout = 0");
        // These are the levels at which each database shows all tables as of the first query.
        connection.setTransactionIsolation(
                store.embedded() ? Connection.TRANSACTION_SERIALIZABLE : Connection.TRANSACTION_REPEATABLE_READ);
        connection.setAutoCommit(false);
    }

    private static Manifest describe(
            StoreAddress store, Connection connection, Schema schema, String version, Optional<String> secretKey)
            throws SQLException {
        Map<String, Long> rows = new TreeMap<>();
        for (Schema.Table table : schema.tables()) {
            rows.put(table.name(), table.count(connection));
        }
        // Sequences are in no snapshot. Read after it began, they are beyond every id in it.
        Map<String, Long> sequences = new TreeMap<>();
        for (String name : schema.sequences()) {
            String query = store.embedded()
                    ? "select base_value from information_schema.sequences where lower(sequence_name) = '%s'"
                    : "select last_value + case when is_called then seqincrement else 0 end"
                            + " from %1$s, pg_sequence where seqrelid = '%1$s'::regclass";
            sequences.put(name, Sql.number(connection, query.formatted(name)));
        }
        boolean secrets = Sql.number(connection, "select count(*) from connection_entry where sealed <> ''") > 0;
        return new Manifest(
                version,
                Instant.now().toString(),
                rows,
                sequences,
                secrets ? secretKey.map(Passwords::hash).orElse("") : null);
    }

    private static void write(Connection connection, Schema.Table table, OutputStream out) throws SQLException {
        try (var statement = connection.createStatement();
                JsonGenerator json =
                        JSON.createGenerator(ObjectWriteContext.empty(), CloseShieldOutputStream.wrap(out))) {
            statement.setFetchSize(table.kinds().contains(Schema.Kind.BYTES) ? BLOCKS_AT_A_TIME : ROWS_AT_A_TIME);
            try (ResultSet row = statement.executeQuery("select " + table.columnList() + " from " + table.name())) {
                while (row.next()) {
                    json.writeStartObject();
                    for (int i = 0; i < table.columns().size(); i++) {
                        json.writeName(table.columns().get(i));
                        write(row, i + 1, table.kinds().get(i), json);
                    }
                    json.writeEndObject();
                }
            }
        }
    }

    private static void write(ResultSet row, int column, Schema.Kind kind, JsonGenerator json) throws SQLException {
        Object value = kind == Schema.Kind.BYTES ? row.getBytes(column) : row.getObject(column);
        switch (value) {
            case null -> json.writeNull();
            case byte[] bytes -> json.writeBinary(bytes);
            case Boolean truth -> json.writeBoolean(truth);
            case Double real -> json.writeNumber(real);
            case Number whole -> json.writeNumber(whole.longValue());
            default -> json.writeString(value.toString());
        }
    }
}
