package io.filebus.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Feed;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.Session;
import io.filebus.testing.Shell;
import io.filebus.testing.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The audit trail says what was done to a project and its state. */
class AuditIT {
    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);

    /** Oldest first, with {@code P} for the project's name. */
    private List<String> trail() {
        return rest.get("/audit?text=" + feed.name() + ",").array().reversed().stream()
                .map(entry -> entry.getString("deed") + ": "
                        + entry.getString("subject").replace(feed.name(), "P"))
                .toList();
    }

    @Test
    void enablingDisablingAndImportingAreNamed(@TempDir Path folder) throws IOException {
        feed.manual("");
        String disabled = rest.get(feed.path("")).body();
        feed.save(disabled.replaceFirst("\\{", "{'enabled':true,"));
        feed.manual("'mask':'*.txt'");
        Path file = Files.writeString(folder.resolve(feed.name() + ".json"), disabled);
        assertThat(new Shell(server).run("import", file).status()).isZero();

        assertThat(trail())
                .containsExactly(
                        "saved project: P, version 1",
                        "enabled project: P, version 2",
                        "saved project: P, version 3",
                        "disabled project: P, version 3",
                        "imported project: P, version 4");
    }

    @Test
    void aKeptValueIsChangedByAdministratorsAndRecordedWithItsValues() {
        feed.save(
                "{'parameters':[{'name':'last','type':'Integer'}],'operators':[" + feed.input(Feed.COLUMNS)
                        + ",{'name':'note','type':'outputParameters','from':'in','parameters':[{'name':'last','column':'id','keep':true}]}]}");
        String last = feed.path("/state/parameters/last");
        rest.put(last, "{'value':7}").ok();
        rest.put(last, "{'value':9}").ok();
        String page = "/project-state.xhtml?name=" + feed.name();
        String operator = User.create(server, "operator").name();
        assertThat(Session.of(server, operator, User.PASSWORD).get(page).body())
                .contains("Kept parameter")
                .doesNotContain("Set value");
        rest.delete(last).ok();

        assertThat(trail())
                .endsWith(
                        "set kept parameter: P, last = 7",
                        "set kept parameter: P, last = 9 (was 7)",
                        "reset kept parameter: P, last (was 9)");
    }
}
