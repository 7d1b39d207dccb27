package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.folder.Digests;
import io.filebus.testing.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigrationTest {
    @Test
    void aReleasedMigrationNeverChanges() throws IOException {
        List<String> lines = Files.readAllLines(Path.of("src/main/resources/db/migration/V1__store.sql"));

        assertThat(Digests.of(String.join("\n", lines)))
                .isEqualTo(Files.readString(Path.of("src/test/resources/first-release/V1.sha256"))
                        .strip());
    }

    /** H2 keeps the statements of a migration that was killed before it could be recorded. */
    @Test
    void theSecondMigrationCanRunTwice(@TempDir Path folder) throws Exception {
        Database store = Database.h2();
        Restore.restore(KilledStore.backup(folder, folder, "jdbc:postgresql:unused"), BackupTest.address(store));
        List<String> once = records(store);

        store.execute("delete from \"" + StoreAddress.HISTORY + "\" where \"version\" >= '2'");
        BackupTest.address(store).migrate();

        assertThat(records(store)).hasSizeGreaterThan(200).isEqualTo(once);
    }

    private static List<String> records(Database store) {
        return Stream.of("ledger_file", "file_load", "rejected_row", "run")
                .flatMap(table -> store.rows("select * from " + table + " order by id").stream())
                .toList();
    }
}
