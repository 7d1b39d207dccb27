package io.filebus.pickup;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;
import org.junit.jupiter.api.Test;

/** A slow query leaves its file empty for a long time. */
class EmptyFirstFileIT {
    @Test
    void itCreatesNoTableAndLoadsOnceItIsWritten() {
        Server server = Server.shared();
        Database erp = Postgres.shared().database();
        Feed feed = new Feed(server)
                .watched(
                        "'afterRead':{'action':'none'}",
                        Feed.table(server.rest().connect(erp), "stock", ""));
        feed.drop("a.csv", "");
        assertThat(feed.awaitFile("a.csv", "refused").getString("reason")).contains("It has no columns");

        feed.append("a.csv", "id,qty\n1,5\n");

        feed.awaitFile("a.csv", "loaded");
        assertThat(erp.rows("select id, qty + 1 from stock")).containsExactly("1|6");
    }
}
