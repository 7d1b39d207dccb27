package io.filebus.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.folder.Folder;
import io.filebus.folder.Roots;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UploadExpiryTest {
    @Test
    void removesOnlyOldUploadsThatNothingWaitsFor(@TempDir Path temporary) throws IOException {
        Path root = temporary.toRealPath();
        var base = new Folder(root, new Roots(List.of(root), List.of()));
        Instant cutoff = Instant.parse("2026-03-01T00:00:00Z");
        assertThat(UploadExpiry.clear(base, ".uploads/", cutoff, location -> false))
                .isTrue();

        Path uploads = Files.createDirectory(root.resolve(".uploads"));
        for (Path file : List.of(uploads.resolve("old"), uploads.resolve("held"), root.resolve("beside"))) {
            Files.setLastModifiedTime(Files.createFile(file), FileTime.from(cutoff.minusSeconds(1)));
        }
        Files.setLastModifiedTime(Files.createFile(uploads.resolve("new")), FileTime.from(cutoff));
        assertThat(UploadExpiry.clear(base, ".uploads/", cutoff, ".uploads/held"::equals))
                .isFalse();
        assertThat(uploads.toFile().list()).containsExactlyInAnyOrder("held", "new");

        assertThat(UploadExpiry.clear(base, ".uploads/", cutoff.plusSeconds(1), location -> false))
                .isTrue();
        assertThat(uploads).isEmptyDirectory();
        assertThat(root.resolve("beside")).exists();
    }
}
