package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Breakage;
import io.filebus.testing.Feed;
import io.filebus.testing.Server;
import io.filebus.testing.Session;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A node with the embedded store, whose disk, heap, store or stop breaks. */
class BrokenNodeIT {
    private static final int BROKEN = 70;

    private final Server server = new Server().withProperty("filebus.brokenSeconds", "10");
    private Feed feed;

    @BeforeEach
    void loadAFile() throws IOException {
        feed = new Feed(Breakage.allowIn(server).start()).watched(Feed.COLUMNS);
        load(1);
    }

    @AfterEach
    void close() {
        server.close();
    }

    private void load(int id) {
        feed.drop(id + ".csv", "id,qty\n" + id + ",1\n");
        Feed.soon()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(feed.ids()).hasSize(id).endsWith(id));
    }

    private int status(String path) {
        return new Session(server).status(path);
    }

    private void assertExitsSaying(String reason) {
        Feed.soon().until(() -> !server.process().isAlive());
        assertThat(server.process().exitValue()).isEqualTo(BROKEN);
        assertThat(server.console()).contains("Filebus exits").containsPattern(reason);
    }

    @Test
    void outlivesAFullDiskButNotAStoreThatHangs() throws Exception {
        limitFileSize("1");
        Feed.soon().until(() -> status("/health/ready") == 503);
        Feed.soon().during(Duration.ofSeconds(15)).until(() -> status("/health/live") == 200);
        limitFileSize("unlimited");
        Feed.soon().until(() -> status("/health/ready") == 200);
        load(2);

        Breakage.BLOCKED_H2.causeIn(server);
        Feed.soon().until(() -> status("/health/live") == 503);
        assertThat(status("/health/ready")).isEqualTo(503);
        assertExitsSaying("store fails: It has not answered");
        assertThat(server.log()).contains("Filebus exits", "store fails: It has not answered");

        server.start();
        load(3);
    }

    @Test
    void exitsWhenItsHeapStaysFull() throws Exception {
        Breakage.FULL_HEAP.causeIn(server);

        assertExitsSaying("-Xmx|check memory fails");
    }

    @Test
    void sigtermEndsItWhateverHangs() throws Exception {
        Breakage.BLOCKED_STOP.causeIn(server);

        server.process().destroy();

        assertExitsSaying("did not stop within 40 s");
        assertThat(server.log()).contains("Filebus exits", "did not stop within 40 s");
    }

    /** With a limit of one byte, every write to a file fails, as on a full disk. */
    private void limitFileSize(String bytes) throws Exception {
        var prlimit =
                new ProcessBuilder("prlimit", "--pid", "" + server.process().pid(), "--fsize=" + bytes + ":");
        assertThat(prlimit.inheritIO().start().waitFor()).isZero();
    }
}
