package io.filebus.pickup;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Feed;
import io.filebus.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** What becomes of a file once it is read. */
class AfterReadIT {
    private static final String A = "id,qty\n1,1\n";

    private final Server server = Server.shared();
    private final Feed feed = new Feed(server);

    @Test
    void namesAndFoldersTakeVariablesAndParameters() {
        feed.save("{'parameters':[{'name':'site','type':'String','default':'WAW'}],'operators':["
                + feed.input(
                        "'afterRead':{'action':'move','to':'done/${site}/${date:yyyy}','name':'${name}-${run}.${extension}'}")
                + "," + Feed.BUS + "]}");
        feed.drop("a.csv", A);

        int run = feed.runWell().getInt("id");

        assertThat(feed.tree()).singleElement().asString().matches("done/WAW/20\\d\\d/a-" + run + "\\.csv");
    }

    @Test
    void ourOwnRenamedFileIsNotPickedUp() {
        feed.manual(
                "'mask':'*.csv','duplicates':'load','afterRead':{'action':'rename','to':'${name}_read.${extension}'}");
        feed.drop("a.csv", A);

        feed.runWell();
        feed.runWell();

        assertThat(feed.tree()).containsExactly("a_read.csv");
        assertThat(feed.ids()).containsExactly(1);
        assertThat(feed.ledger()).hasSize(1);
    }

    @Test
    void aFileThatChangedInItsHoldingPeriodIsNotDeleted() {
        feed.manual("'afterRead':{'action':'delete','holdSeconds':4}");
        feed.drop("a.csv", A, "2026-01-01T00:00:00Z");
        feed.drop("changes.csv", "id,qty\n2,2\n");
        feed.runWell();

        feed.drop(".deleting/changes.csv", "id,qty\n3,3\n");

        feed.awaitFile("changes.csv", "held");
        feed.awaitTree(".deleting/changes.csv");
    }

    @Test
    void aFailedMoveIsShownAndRetriedAlone() throws IOException {
        feed.manual("'mask':'*.csv'");
        Path obstacle = feed.drop("processed", "not a folder");
        feed.drop("a.csv", A);

        feed.runWell();
        assertThat(feed.file("a.csv").getString("afterReadNote")).contains("failed", "processed");
        feed.runWell();
        Files.delete(obstacle);

        feed.awaitTree("processed/a.csv");
        assertThat(feed.ids()).containsExactly(1);
    }

    @Test
    void twoProjectsOnOneFolderEachGetTheFile() {
        var second = new Feed(server);
        String input = feed.input("");
        second.save("{'enabled':true,'operators':[" + input + "," + Feed.BUS + "]}");
        feed.watched("");
        feed.drop("a.csv", A);

        Feed.soon()
                .until(() -> feed.file("a.csv").getString("afterReadNote", "").contains(second.name()));
        assertThat(feed.tree()).containsExactly("a.csv");
        second.runWell();

        feed.awaitTree("processed/a.csv");
        assertThat(feed.ids()).containsExactly(1);
        assertThat(second.ids()).containsExactly(1);
        assertThat(feed.file("a.csv").getString("location")).isEqualTo("processed/a.csv");
    }
}
