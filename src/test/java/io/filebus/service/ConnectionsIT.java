package io.filebus.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Feed;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A connection that a project uses stays, and keeps its type. */
class ConnectionsIT {
    private static final String DATABASE = "{'type':'database','url':'jdbc:h2:mem:unused'}";

    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);

    private String site(String code) {
        return "/connections/" + feed.name() + "-" + code;
    }

    @Test
    void aConnectionThatAParameterLeadsToIsInUse() {
        List.of("waw", "krk", "gdn", "poz")
                .forEach(code -> rest.put(site(code), DATABASE).ok());
        feed.save("""
                {'parameters':[{'name':'site','type':'String','default':'waw'},{'name':'next','type':'String','required':true}],
                 'operators':[%s,%s,
                   {'name':'given','type':'inputParameters','parameters':['next']},
                   {'name':'note','type':'outputParameters','from':'given','parameters':[{'name':'site','column':'next','keep':true}]}],
                 'triggers':[{'type':'queue','parameters':{'site':'krk'}}]}""".formatted(feed.input(""), Feed.table(feed.name() + "-${site}", "stock", "")));
        rest.put(feed.path("/state/parameters/site"), "{'value':'gdn'}").ok();

        for (String code : List.of("waw", "krk", "gdn")) {
            Rest.Answer refusal = rest.delete(site(code));
            assertThat(refusal.status()).as(code).isEqualTo(409);
            assertThat(refusal.body()).contains("is used by " + feed.name());
            assertThat(rest.put(site(code), "{'type':'queue','url':'tcp://127.0.0.1:1'}")
                            .status())
                    .isEqualTo(409);
        }
        rest.delete(site("poz")).ok();
        rest.delete(feed.path("/state/parameters/site")).ok();
        rest.delete(site("gdn")).ok();
    }

    @Test
    void onlyAConnectionThatIsNotInUseChangesItsType() {
        String path = "/connections/" + feed.name();
        feed.manual("");

        Rest.Answer refusal = rest.put(path, DATABASE);

        assertThat(refusal.status()).isEqualTo(409);
        assertThat(refusal.body()).contains("is used by " + feed.name(), "its type cannot change");
        rest.put(path, "{'type':'folder','path':'" + feed.name() + "/other'}").ok();
        rest.delete(feed.path("")).ok();
        rest.put(path, DATABASE).ok();
    }
}
