package io.filebus.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MoverTest {
    private static final NameLock ALONE = (name, rename) -> rename.run();

    @TempDir
    Path folder;

    @Test
    void aTakenNameGetsTheNextNumberBeforeItsExtension() throws IOException {
        Path wanted = folder.resolve("stock.csv");
        for (int copies = 0; copies < 20; copies++) {
            Path free = Mover.freePath(wanted, Set.of());
            assertThat(free).hasFileName(copies == 0 ? "stock.csv" : "stock-" + copies + ".csv");
            Files.createFile(free);
        }
        assertThat(Mover.freePath(wanted, Set.of(folder.resolve("stock-20.csv"))))
                .hasFileName("stock-21.csv");
    }

    @Test
    void neverReplacesAFile() throws IOException {
        Path from = Files.writeString(folder.resolve("a"), "new");
        Path to = Files.writeString(folder.resolve("b"), "old");

        assertThatThrownBy(() -> Mover.move(from, to, ALONE)).isInstanceOf(FileAlreadyExistsException.class);

        assertThat(Mover.isCopied(from, to)).isFalse();
        assertThat(from).hasContent("new");
        assertThat(to).hasContent("old");
    }

    @Test
    void movesToAnotherFileSystemWithTheTimeKept() throws IOException {
        assumeThat(Path.of("/dev/shm")).as("a second file system").isDirectory();
        Path archive = Files.createTempDirectory(Path.of("/dev/shm"), "filebus");
        var time = FileTime.from(Instant.parse("2020-02-02T02:02:02Z"));
        Path from = Files.setLastModifiedTime(Files.writeString(folder.resolve("a.csv"), "rows"), time);
        Path to = archive.resolve("a.csv");

        Mover.move(from, to, ALONE);

        assertThat(from).doesNotExist();
        assertThat(to).hasContent("rows");
        assertThat(Files.getLastModifiedTime(to)).isEqualTo(time);
        Files.delete(to);
        assertThat(archive).isEmptyDirectory();
        Files.delete(archive);
    }

    @Test
    void aNameThatIsTakenWhileItsLockIsAwaitedGetsTheNextNumber() throws IOException {
        Path wanted = folder.resolve("Out.csv");
        Mover.moveToFree(Files.writeString(folder.resolve("draft"), "ours"), wanted, (name, rename) -> {
            if (name.equals("out.csv")) {
                Files.writeString(wanted, "theirs");
            }
            rename.run();
        });
        assertThat(wanted).hasContent("theirs");
        assertThat(folder.resolve("Out-1.csv")).hasContent("ours");
    }
}
