package io.filebus.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.Session;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No part of a password in a URL comes back. */
class UrlSecretsIT {
    private static final String TAIL = "Tail77";

    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);

    @Test
    void noAnswerPageOrLogHasAPartOfIt() {
        var said = new StringBuilder();
        for (String url : List.of(
                "jdbc:postgresql://127.0.0.1:x/erp?password=ab;cd@" + TAIL,
                "jdbc:postgresql://127.0.0.1?password=ab&" + TAIL,
                "jdbc:postgresql://me:" + TAIL + "/x@127.0.0.1",
                "jdbc:postgresql://127.0.0.1:" + Server.freePort() + "?" + TAIL + "=x@127.0.0.1/erp",
                "jdbc:postgresql://127.0.0.1:" + Server.freePort() + "/#;?" + TAIL + "=x@127.0.0.1/erp",
                "jdbc:mariadb://me:ab@" + TAIL + "@127.0.0.1/erp")) {
            String db = rest.connect(new Database("", url, "me", "other"));
            said.append(rest.post("/connections/" + db + "/test", "").ok().body());
            said.append(
                    feed.save("{'operators':[{'name':'in','type':'inputSql','connection':'%s','sql':'select 1'},%s]}"
                                    .formatted(db, Feed.BUS))
                            .run());
        }
        String queue = "/connections/" + Server.unique("queue");
        rest.put(queue, "{'type':'queue','url':'" + server.brokerUrl() + "?password=ab " + TAIL + "'}")
                .ok();
        String trial = rest.post(queue + "/test", "").body();
        for (String broker : List.of(server.brokerUrl(), "tcp://127.0.0.1:" + Server.freePort())) {
            rest.put(queue, "{'type':'queue','url':'" + broker + "?password=ab;" + TAIL + "'}")
                    .ok();
            said.append(rest.post(queue + "/test", "").body());
        }
        said.append(trial)
                .append(rest.get("/connections").body())
                .append(rest.get("/incidents").body())
                .append(Session.of(server, "admin", Server.PASSWORD)
                        .get("/connections.xhtml")
                        .body());

        assertThat(said + server.log()).doesNotContainIgnoringCase(TAIL);
        assertThat(trial).contains("?password=*** cannot be read");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", textBlock = """
            //me:secret@127.0.0.1:%d/erp -> has a login before the host. Move it
            //127.0.0.1:%d?a=x@127.0.0.1/erp -> has a login before the host. Move it
            //127.0.0.1:%d/a?b=x@127.0.0.1/erp -> If the URL has a login before the host
            //127.0.0.1:%d -> names no database
            //127.0.0.1:%d?ssl=true -> names no database
            //127.0.0.1:%d /erp -> has a space
            //127.0.0.1:x%d/erp -> has a port that is not a number from 1 to 65535
            //127.0.0.1:%d/erp/public -> has more than one / after the host
            //127.0.0.1:%d/erp?password=100%% -> has a % that
            """)
    void aBadPostgresUrlIsToldWithItsCause(String address, String cause) {
        String db =
                rest.connect(new Database("", "jdbc:postgresql:" + address.formatted(Server.freePort()), "me", "x"));
        assertThat(rest.post("/connections/" + db + "/test", "").ok().json().getString("message"))
                .contains(cause);
    }

    @Test
    void oneSecretIsKeptWhenAnotherIsTyped() {
        String path = "/connections/" + Server.unique("db");
        String document = "{'type':'database','url':'jdbc:h2:" + feed.folder() + "/db;PASSWORD=%s','user':'me'%s}";
        rest.put(path, document.formatted("same", "")).ok();
        assertThat(rest.post(path + "/test", "").body()).contains("Connected");

        rest.put(path, document.formatted("***", ",'password':'same'")).ok();
        assertThat(rest.post(path + "/test", "").body()).contains("Connected");
    }
}
