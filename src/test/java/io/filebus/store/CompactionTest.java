package io.filebus.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompactionTest {
    @TempDir
    Path folder;

    /** Each commit leaves a little that stays, as the ledger does, beside much that goes, as runs and rows do. */
    private long sizeAfterChurn(String name, int commitsBetweenRounds) throws Exception {
        var store = new Database(
                name, "jdbc:h2:file:" + folder.resolve(name) + ";WRITE_DELAY=0;RETENTION_TIME=0", "sa", "");
        var random = new Random(1);
        long size;
        try (var connection = store.connect()) {
            store.execute(
                    "create table kept (id int primary key, text varchar)",
                    "create table passing (id int primary key, text varchar)");
            connection.setAutoCommit(false);
            try (var keep = connection.prepareStatement("insert into kept values (?, repeat('k', 3000))");
                    var pass = connection.prepareStatement("merge into passing values (1, repeat('p', 60000) || ?)")) {
                for (int commit = 1; commit <= 2000; commit++) {
                    keep.setInt(1, random.nextInt());
                    keep.execute();
                    pass.setInt(1, commit);
                    pass.execute();
                    connection.commit();
                    if (commit % commitsBetweenRounds == 0) {
                        Compaction.compact(connection);
                    }
                }
            }
            size = Files.size(folder.resolve(name + ".mv.db"));
            store.execute("shutdown immediately");
        }
        assertThat(store.rows("select count(*), sum(length(text)) from kept")).containsExactly("2000|6000000");

        return size;
    }

    @Test
    void theFileStaysSmallAndNoCommitIsLost() throws Exception {
        assertThat(sizeAfterChurn("compacted", 100)).isLessThan(sizeAfterChurn("left", Integer.MAX_VALUE) / 2);
    }
}
