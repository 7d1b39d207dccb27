package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.home.Environment;
import io.filebus.home.Home;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstallationTest {
    private static String start(Path folder) throws Exception {
        var home = new Home(folder);
        home.create();
        StoreAddress store = StoreAddress.of(home, new Environment(Map.of()));
        store.migrate();
        return Installation.id(store, home);
    }

    @Test
    void aHomeKeepsItsIdAndACopyAtTheSamePathGetsAnother(@TempDir Path folder) throws Exception {
        Path home = folder.resolve("home");
        String id = start(home);
        assertThat(start(home)).isEqualTo(id);

        Path moved = Files.move(home, folder.resolve("moved"));
        FileUtils.copyDirectory(moved.toFile(), home.toFile());

        assertThat(start(home)).isNotEqualTo(id);
        assertThat(start(moved)).isEqualTo(id);
    }
}
