package io.filebus.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the version of H2 to what the ledger relies on: whatever was committed is there after a kill. */
class StoreCrashTest {
    private static final int KILLS = 80;

    /** A copy of an open store's file is what a kill leaves. Chunks are reused early, as in a store that is old. */
    @Test
    void losesNoCommitThoughItsFileIsNeverClosed(@TempDir Path folder) throws IOException, SQLException {
        var random = new Random(1);
        int committed = 0;
        for (int life = 0; life < KILLS; life++) {
            try (var h2 = DriverManager.getConnection(
                            "jdbc:h2:" + folder.resolve("s" + life) + ";WRITE_DELAY=0;RETENTION_TIME=50");
                    var sql = h2.createStatement()) {
                sql.execute(
                        "create table if not exists commits (n int primary key); create table if not exists blocks (n int primary key, content blob)");
                try (var count = sql.executeQuery("select count(*) from commits")) {
                    count.next();
                    assertThat(count.getInt(1)).as("after kill %d", life).isEqualTo(committed);
                }
                for (int left = 3 + random.nextInt(60); left > 0; left--) {
                    sql.execute("insert into commits values (" + ++committed + ")");
                    if (life == 0 || random.nextInt(30) == 0) {
                        sql.execute("merge into blocks values (" + random.nextInt(20) + ", cast(repeat('x', "
                                + random.nextInt(100_000) + ") as varbinary))");
                    }
                    if (random.nextInt(60) == 0) {
                        sql.execute("delete from blocks where n < 10");
                    }
                }
                Files.copy(folder.resolve("s" + life + ".mv.db"), folder.resolve("s" + (life + 1) + ".mv.db"));
                sql.execute("shutdown immediately");
            }
            Files.delete(folder.resolve("s" + life + ".mv.db"));
        }
    }
}
