package io.filebus.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.folder.Folder;
import io.filebus.folder.Roots;
import io.filebus.store.Page;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContentsTest {
    private static final Page FIRST = new Page(0, 100);

    @TempDir
    Path root;

    private static Folder folder(Path base, Path root) throws IOException {
        return new Folder(Files.createDirectories(base), new Roots(List.of(root), List.of()));
    }

    private static List<String> names(Contents contents) {
        return contents.entries().stream().map(Contents.Entry::location).toList();
    }

    @Test
    void listsFoldersFirstAndFiltersOnAnyFileSystem() throws IOException {
        try (var zip = FileSystems.newFileSystem(root.resolve("share.zip"), Map.of("create", "true"))) {
            Folder folder = folder(zip.getPath("/in"), zip.getPath("/"));
            Files.createDirectories(zip.getPath("/in/z.old"));
            for (String name : List.of("B.csv", "a.csv", "a.csv.ok", "z.old/c.xml")) {
                Files.writeString(folder.resolve(name), "x");
            }
            Contents all = Contents.of(folder, "", "", FIRST);
            assertThat(names(all)).containsExactly("z.old", "a.csv", "a.csv.ok", "B.csv");
            assertThat(all.entries().get(2).ignored()).isEqualTo("A marker file.");
            assertThat(names(Contents.of(folder, "", "b.C", FIRST))).containsExactly("B.csv");
            assertThat(names(Contents.of(folder, "", "*.csv", new Page(1, 5)))).containsExactly("B.csv");
            assertThat(names(Contents.of(folder, "z.old", "", FIRST))).containsExactly("z.old/c.xml");
        }
    }

    @Test
    void staysInTheConnectionsFolderAndUnderTheRoots(@TempDir Path outside) throws IOException {
        Folder folder = folder(root.resolve("in"), root);
        Files.createSymbolicLink(folder.base().resolve("link"), outside);
        assertThatThrownBy(() -> Contents.of(folder, "..", "", FIRST)).hasMessageContaining("outside the connection");
        assertThatThrownBy(() -> Contents.of(folder, "link", "", FIRST)).hasMessageContaining("outside the file roots");
        assertThat(Contents.of(folder, "", "", FIRST).entries().getFirst().ignored())
                .contains("outside the file roots");
    }
}
