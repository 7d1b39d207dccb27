package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.project.Secrets;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The secrets that 0.1.0 kept in the clear, and those in the server's own URLs, are nowhere to be read. */
class ClearSecretsIT {
    private static final Path BACKUP =
            Path.of("src/test/resources/first-release/secrets/backup.zip").toAbsolutePath();
    private static final String KEY = "the first release's key";
    private static final String TAIL = "Tail7";

    private static String unzip(Path backup) throws IOException {
        var text = new StringBuilder();
        try (var zip = new ZipInputStream(Files.newInputStream(backup))) {
            while (zip.getNextEntry() != null) {
                text.append(new String(zip.readAllBytes(), StandardCharsets.UTF_8));
            }
        }
        return text.toString();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theFirstStartEncryptsOrRemovesThem(boolean embedded, @TempDir Path folder) throws IOException {
        assertThat(unzip(BACKUP)).contains("Tail70", "Tail73", "Tail75", "Tail77 Tail78");
        try (var server = new Server().set("SECRET_KEY", KEY)) {
            if (!embedded) {
                server.withStore(Postgres.shared().database());
            }
            assertThat(server.command("restore", BACKUP.toString())).startsWith("0 ");
            Rest rest = server.start().rest();

            assertThat(rest.get("/connections").body())
                    .doesNotContain(TAIL)
                    .contains("erp?password=***&sslmode=disable", "//loader:***@127.0.0.1/erp", "scott/***@127.0.0.1");
            assertThat(rest.get("/runs/3").json().getString("error"))
                    .contains("takes jdbc:mariadb://loader:***@127.0.0.1/erp. Check the URL");
            assertThat(rest.post("/connections/memory/test", "").body()).contains("Connected");
            server.stop();

            Path after = folder.resolve("after.zip");
            assertThat(server.command("backup", after.toString())).startsWith("0 ");
            String store = unzip(after);
            assertThat(store + server.log()).doesNotContain(TAIL, "Tail80");
            var secrets = new Secrets(KEY);
            assertThat(Pattern.compile("\"sealed\":\"([^\"]+)")
                            .matcher(store)
                            .results()
                            .map(found -> secrets.open(found.group(1)))
                            .toList()
                            .toString())
                    .contains("ab;cd@Tail71&", "loader:ab/Tail73@", "scott/Tail74@");
            if (embedded) {
                assertThat(Files.readString(server.home().resolve("store/filebus.mv.db"), StandardCharsets.ISO_8859_1))
                        .doesNotContain(TAIL);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DB_URL jdbc:postgresql://127.0.0.1:x/store?password=ab;Tail77",
                "DB_URL jdbc:postgresql://me:Tail77/x@127.0.0.1/store",
                "BROKER_URL tcp://127.0.0.1:x?trustStorePassword=ab Tail77",
                "BROKER_URL tcp://127.0.0.1:x?trustStorePassword=ab;Tail77"
            })
    void aWrongUrlInAVariableIsShownWithoutItsSecret(String setting) {
        List<String> variable = List.of(setting.split(" ", 2));
        try (var server = new Server().set(variable.getFirst(), variable.getLast())) {
            assertThat(server.launch().awaitExit()).isEqualTo(1);
            assertThat(server.console() + server.log())
                    .doesNotContain(TAIL)
                    .contains("FILEBUS_" + variable.getFirst(), "***");
        }
    }
}
