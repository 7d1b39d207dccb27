package io.filebus.pickup;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Feed;
import io.filebus.testing.Server;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that is sent again looks new while its writer pauses. */
class PausedResendIT {
    @ParameterizedTest
    @ValueSource(strings = {"a.csv", "b.csv"})
    void itIsHeldOnceItIsCompleteAndItsFirstPartCanBeWithdrawn(String name) {
        Server server = Server.shared();
        Feed feed = new Feed(server).watched(Feed.COLUMNS + ",'afterRead':{'action':'none'}");
        feed.drop("a.csv", "id,qty\n1,1\n2,1\n3,1\n");
        feed.awaitFile("a.csv", "loaded");
        feed.drop(name, "id,qty\n1,1\n");
        Feed.soon().until(() -> feed.ids().size() == 4);
        int part = feed.awaitFile(name, "loaded").getInt("id");

        feed.append(name, "2,1\n3,1\n");

        assertThat(feed.awaitFile(name, "held").getString("reason")).contains("The same bytes as a.csv", "Withdraw");
        server.rest().post("/files/" + part + "/withdraw", "").ok();
        assertThat(feed.ids()).containsExactly(1, 2, 3);
    }
}
