package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Feed;
import org.junit.jupiter.api.Test;

/** After a clean start, no node remembers the files that the deleted project had read. */
class CleanStartIT extends StockFeed {
    private void startClean() {
        String document = rest.get(feed.path("")).ok().body();
        rest.delete(feed.path("")).ok();
        rest.put(feed.path("?fresh=true"), document).ok();
    }

    @Test
    void aWatchedFolderIsReadAgain() {
        feed.watched(Feed.COLUMNS + "," + IN_PLACE).drop("a.csv", HEADER + "1,1\n");
        int first = feed.awaitFile("a.csv", "loaded").getInt("run");
        assertThat(feed.outcome(first)).isEqualTo("succeeded");
        feed.runWell();

        startClean();

        assertThat(feed.awaitFile("a.csv", "loaded").getInt("run")).isGreaterThan(first);
        assertThat(bus()).containsExactly("1|1");
        rest.delete(feed.path("")).ok();
    }

    @Test
    void aRunByHandReadsTheFolderAgain() {
        feed.manual(Feed.COLUMNS + "," + IN_PLACE);
        load("a.csv", "1,1\n");
        feed.runWell();

        startClean();

        assertThat(feed.runWell().getInt("rowsRead")).isEqualTo(1);
        assertThat(bus()).containsExactly("1|1");
    }
}
