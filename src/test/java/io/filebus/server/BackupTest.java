package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.project.Documents;
import io.filebus.testing.Database;
import io.filebus.testing.Postgres;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.output.ProxyOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackupTest {
    @TempDir
    Path folder;

    static StoreAddress address(Database database) {
        return new StoreAddress(database.url(), database.user(), database.password());
    }

    private static Database database(String kind) {
        return kind.equals("h2") ? Database.h2() : Postgres.shared().database();
    }

    /** Every table gets rows: extreme values, nulls where they may be, and multiples of so many bytes. */
    private static Database filled(Database database, int blobBytes) throws Exception {
        address(database).migrate();
        var random = new Random(1);
        try (Connection connection = database.connect()) {
            for (Schema.Table table : schema(database).tables()) {
                String marks =
                        String.join(",", Collections.nCopies(table.columns().size(), "?"));
                try (var insert =
                                connection.prepareStatement("insert into " + table.name() + " values (" + marks + ")");
                        var shape = connection.prepareStatement("select * from " + table.name())) {
                    var columns = shape.executeQuery().getMetaData();
                    for (int row = 0; row < 3; row++) {
                        for (int i = 1; i <= table.columns().size(); i++) {
                            byte[] bytes =
                                    new byte[table.kinds().get(i - 1) == Schema.Kind.BYTES ? row * blobBytes : 0];
                            random.nextBytes(bytes);
                            Object value = switch (table.kinds().get(i - 1)) {
                                case WHOLE -> (columns.getColumnType(i) == Types.BIGINT ? Long.MAX_VALUE : 1000L) - row;
                                case REAL -> row / 3.0;
                                case TRUTH -> row == 1;
                                case TEXT -> "ż😀'\"\\\n\t".repeat(row);
                                case BYTES -> bytes;
                            };
                            insert.setObject(i, row == 1 && columns.isNullable(i) == 1 ? null : value);
                        }
                        insert.executeUpdate();
                    }
                }
            }
        }
        database.rows("select nextval('run_ids'), nextval('row_ids')");
        return database;
    }

    private static Schema schema(Database database) throws Exception {
        return Schema.of(address(database).requireVersion());
    }

    /** Without the marks that a restore adds. */
    private static List<List<Object>> content(Database database) throws Exception {
        List<List<Object>> rows = new ArrayList<>();
        try (Connection connection = database.connect();
                var statement = connection.createStatement()) {
            for (Schema.Table table : schema(database).tables()) {
                var result = statement.executeQuery("select * from " + table.name());
                while (result.next()) {
                    List<Object> row = new ArrayList<>(List.of(table.name()));
                    for (int i = 1; i <= table.columns().size(); i++) {
                        row.add(
                                table.kinds().get(i - 1) == Schema.Kind.BYTES
                                        ? ByteBuffer.wrap(result.getBytes(i))
                                        : result.getObject(i));
                    }
                    rows.add(row);
                }
            }
        }
        rows.removeIf(
                row -> row.getFirst().equals("project_state") && row.get(2).equals("restored"));
        return rows;
    }

    private Path backup(Database database) throws Exception {
        Path archive = Files.createTempFile(folder, "backup", ".zip");
        try (OutputStream out = Files.newOutputStream(archive)) {
            Backup.write(address(database), Optional.of("key"), out);
        }
        return archive;
    }

    @Test
    void everyTableAndSequenceGoesToPostgresAndBackAndOtherTablesStayOut() throws Exception {
        Database first = filled(Database.h2(), 2 << 20);
        Database second = Postgres.shared().database();
        Database third = Database.h2();
        second.execute("create table orders as select 1 as id");
        Restore.restore(backup(first), address(second));
        Restore.restore(backup(second), address(third));

        assertThat(content(third)).hasSizeGreaterThan(35).containsExactlyInAnyOrderElementsOf(content(first));
        assertThat(third.rows("select project from project_state where name = 'restored'"))
                .hasSize(2)
                .containsExactlyInAnyOrderElementsOf(first.rows("select name from project_entry where not deleted"));
        assertThat(third.rows("select nextval('run_ids'), nextval('row_ids')")).containsExactly("2|1000");
        assertThat(third.rows("select * from information_schema.referential_constraints"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"h2", "postgres"})
    void whatChangesDuringABackupIsNotInIt(String kind) throws Exception {
        Database source = filled(database(kind), 1 << 16);
        List<List<Object>> before = content(source);
        Path archive = folder.resolve("backup.zip");
        try (OutputStream out = new ProxyOutputStream(Files.newOutputStream(archive)) {
            @Override
            protected void beforeWrite(int bytes) {
                source.execute("delete from run", "delete from bus_block", "update ledger_file set reason = 'later'");
            }
        }) {
            Backup.write(address(source), Optional.empty(), out);
        }
        Database target = Database.h2();
        Restore.restore(archive, address(target));
        assertThat(source.rows("select * from run")).isEmpty();
        assertThat(content(target)).containsExactlyInAnyOrderElementsOf(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"h2", "postgres"})
    void aDamagedBackupRestoresNothingAndAFullStoreIsRefused(String kind) throws Exception {
        Path archive = backup(filled(Database.h2(), 1 << 16));
        byte[] bytes = Files.readAllBytes(archive);
        byte[] flipped = bytes.clone();
        flipped[bytes.length / 2] ^= 1;
        int lastEntry = new String(bytes, StandardCharsets.ISO_8859_1).lastIndexOf("PK\3\4");
        Database target = database(kind);
        for (byte[] damaged :
                List.of(flipped, Arrays.copyOf(bytes, bytes.length / 2), Arrays.copyOf(bytes, lastEntry))) {
            Path copy = Files.write(folder.resolve("damaged.zip"), damaged);
            assertThatThrownBy(() -> Restore.restore(copy, address(target)))
                    .hasMessageContaining("damaged or cut short");
            assertThat(target.rows("select * from account")).isEmpty();
        }
        Restore.restore(archive, address(target));
        assertThatThrownBy(() -> Restore.restore(archive, address(target))).hasMessageContaining("is not empty");
    }

    @Test
    void whatANewerFilebusWroteIsRefused() throws Exception {
        Path archive = folder.resolve("newer.zip");
        try (var zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            zip.putNextEntry(new ZipEntry(Manifest.ENTRY));
            zip.write(Documents.writePlain(new Manifest("999", "", Map.of(), Map.of(), null))
                    .getBytes(StandardCharsets.UTF_8));
        }
        Database store = Postgres.shared().database();
        assertThatThrownBy(() -> Restore.restore(archive, address(store)))
                .hasMessageContaining("newer Filebus (schema 999)");

        address(store).migrate();
        store.execute(
                "insert into filebus_schema_history values (999, '999', 'later', 'SQL', 'V999__later.sql', 1, 'x', now(), 1, true)");
        assertThatThrownBy(address(store)::migrate).hasMessageContaining("newer Filebus (schema 999)");
        assertThatThrownBy(() -> backup(store)).hasMessageContaining("newer Filebus (schema 999)");
    }
}
