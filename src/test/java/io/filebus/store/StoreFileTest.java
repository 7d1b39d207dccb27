package io.filebus.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreFileTest {
    private static final int BLOCK = 4096;

    private final Random random = new Random(1);
    private final StoreFile file = new StoreFile();
    private int committed;

    @TempDir
    Path folder;

    private Connection open(String name) throws SQLException {
        Connection h2 = DriverManager.getConnection("jdbc:h2:file:" + folder.resolve(name) + ";WRITE_DELAY=0");
        execute(
                h2,
                "create table if not exists kept (id bigint primary key, text varchar);"
                        + " create table if not exists passing (id int primary key, text varchar)");
        h2.setAutoCommit(false);
        return h2;
    }

    private Path path(String name) {
        return folder.resolve(name + ".mv.db");
    }

    private static void execute(Connection h2, String statement) throws SQLException {
        try (var sql = h2.createStatement()) {
            sql.execute(statement);
        }
    }

    /** Each commit leaves a little that stays, as the ledger does, beside much that goes, as runs and rows do. */
    private void commit(Connection h2, int times, int passingBytes) throws SQLException {
        for (int left = times; left > 0; left--) {
            execute(h2, "insert into kept values (" + random.nextLong() + ", repeat('k', 3000))");
            execute(h2, "merge into passing values (1, repeat('p', " + random.nextInt(passingBytes) + "))");
            h2.commit();
            committed++;
        }
    }

    private int commitsIn(byte[] content) throws IOException, SQLException {
        Files.write(path("copy"), content);
        try (Connection h2 = open("copy");
                var sql = h2.createStatement();
                var sum = sql.executeQuery("select sum(length(text)) / 3000 from kept")) {
            sum.next();
            int found = sum.getInt(1);
            execute(h2, "shutdown immediately");
            return found;
        }
    }

    /** The commits write over 250 MB, of which 6 MB stay. */
    @Test
    void theFileStaysSmallDuringABurstAndShrinksAfterIt() throws Exception {
        try (Connection h2 = open("store")) {
            for (int round = 0; round < 40; round++) {
                file.compact(h2);
                commit(h2, 50, 120_000);
                assertThat(Files.size(path("store"))).isLessThan(80 << 20);
            }
            for (int round = 0; round < 60; round++) {
                file.compact(h2);
                commit(h2, 1, 1);
            }
            assertThat(Files.size(path("store"))).isLessThan(32 << 20);
            assertThat(commitsIn(Files.readAllBytes(path("store")))).isEqualTo(committed);
            file.release();
        }
    }

    /** A copy of an open store's file is what a kill leaves. */
    @Test
    void aKillLosesNoCommit() throws Exception {
        try (Connection h2 = open("store")) {
            for (int round = 0; round < 60; round++) {
                commit(h2, 1 + random.nextInt(round % 20 < 5 ? 40 : 3), 400_000);
                if (random.nextBoolean()) {
                    file.compact(h2);
                }
                assertThat(commitsIn(Files.readAllBytes(path("store"))))
                        .as("round %d", round)
                        .isEqualTo(committed);
                file.compact(h2);
            }
            file.release();
        }
    }

    /** Of the writes since the file was last forced, only those to one part of it reach the disk. */
    @Test
    void aPowerCutLosesNothingThatWasForced() throws Exception {
        try (Connection h2 = open("store")) {
            for (int round = 0; round < 25; round++) {
                file.compact(h2);
                execute(h2, "checkpoint sync");
                int forced = committed;
                byte[] before = Files.readAllBytes(path("store"));
                commit(h2, 60, 60_000);
                byte[] after = Files.readAllBytes(path("store"));

                byte[] disk = Arrays.copyOf(before, before.length);
                int blocks = Math.min(before.length, after.length) / BLOCK;
                int from = random.nextInt(blocks);
                int to = random.nextInt(from, blocks + 1);
                System.arraycopy(after, from * BLOCK, disk, from * BLOCK, (to - from) * BLOCK);

                assertThat(commitsIn(disk)).as("round %d", round).isGreaterThanOrEqualTo(forced);
            }
            file.release();
        }
    }
}
