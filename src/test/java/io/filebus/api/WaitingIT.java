package io.filebus.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;
import io.filebus.testing.TableLock;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WaitingIT {
    /** More than the server has threads for HTTP. */
    private static final int CALLERS = 250;

    private final Server server = Server.shared();

    private Socket waitFor(int run) throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
        socket.setSoTimeout(45_000);
        socket.getOutputStream()
                .write(("GET /api/runs/" + run + "?wait=true HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
                                + Server.TOKEN + "\r\n\r\n")
                        .getBytes(StandardCharsets.US_ASCII));
        return socket;
    }

    @Test
    void callersWhoWaitHoldNoThreadAndThoseWhoLeaveAreDropped() throws Exception {
        Database erp = Postgres.shared().database();
        erp.execute("create table stock (id int, qty int)");
        var feed =
                new Feed(server).manual(Feed.COLUMNS, Feed.table(server.rest().connect(erp), "stock", ""));
        feed.drop("a.csv", "id,qty\n1,1\n");
        List<Socket> callers = new ArrayList<>();
        try {
            try (var lock = new TableLock(erp, "stock")) {
                int run = lock.block(feed);
                while (callers.size() < CALLERS) {
                    callers.add(waitFor(run));
                }

                Feed.soon()
                        .during(Duration.ofSeconds(3))
                        .atMost(Duration.ofSeconds(45))
                        .until(() -> server.rest()
                                .get("/runs/" + run)
                                .json()
                                .getString("status")
                                .equals("running"));

                for (Socket leaving : callers.subList(1, CALLERS)) {
                    leaving.shutdownOutput();
                }
                for (Socket left : callers.subList(1, CALLERS)) {
                    assertThat(new String(left.getInputStream().readAllBytes(), StandardCharsets.US_ASCII))
                            .doesNotContain("200 OK");
                }
                assertThat(callers.getFirst().getInputStream().available()).isZero();
            }

            assertThat(callers.getFirst().getInputStream().readNBytes(12))
                    .asString()
                    .isEqualTo("HTTP/1.1 200");
            assertThat(erp.rows("select * from stock")).containsExactly("1|1");
        } finally {
            for (Socket caller : callers) {
                caller.close();
            }
        }
    }
}
