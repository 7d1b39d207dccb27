package io.filebus.trigger;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import jakarta.jms.JMSContext;
import java.util.List;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Schedules, queues and notifications start runs with parameters. */
class TriggersIT {
    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);

    private void save(String trigger) {
        feed.save("{'enabled':true,'parameters':[{'name':'id','type':'Integer','required':true}],"
                + "'operators':[{'name':'in','type':'inputParameters'}," + Feed.BUS + "],'triggers':[" + trigger
                + "]}");
    }

    private String triggerState() {
        return rest.get(feed.path("/state")).json().get("triggers").toString();
    }

    @AfterEach
    void stopTriggers() {
        rest.delete(feed.path(""));
    }

    @Test
    void aScheduleFiresAgainAndAgain() {
        save("{'type':'cron','expression':'* * * * * *','zone':'Europe/Warsaw','parameters':{'id':7}}");

        Feed.soon().until(() -> feed.ids().size() >= 3);

        assertThat(feed.ids()).containsOnly(7);
        assertThat(feed.runs()).extracting(run -> run.getString("cause")).containsOnly("cron");
    }

    @Test
    void aMessageStartsARunAndABadOneIsSetAsideAndShown() {
        save("{'type':'queue'}");

        server.send(feed.name(), "{\"id\": 1}", "{\"id\": \"" + feed.name() + "\"}", "{\"parameters\": {\"id\": 2}}");

        Feed.soon().until(() -> feed.ids().equals(List.of(1, 2)));
        assertThat(triggerState()).contains("parameters.id", "DLQ");
        assertThat(server.receiveAll("DLQ")).anyMatch(body -> body.contains(feed.name()));
    }

    @Test
    void aMessageThatItsConsumerHandsBackTenTimesGoesToTheSameQueueAsBadOnes() {
        String body = "unwanted by " + feed.name();
        server.send(feed.name(), body);
        try (var factory = new ActiveMQConnectionFactory(server.brokerUrl());
                JMSContext context = factory.createContext("broker", Server.PASSWORD, JMSContext.SESSION_TRANSACTED)) {
            var consumer = context.createConsumer(context.createQueue(feed.name()));
            for (int tries = 0; tries < 10; tries++) {
                assertThat(consumer.receive(60_000)).isNotNull();
                context.rollback();
            }
        }

        Feed.soon().until(() -> server.receiveAll("DLQ").contains(body));
    }

    @Test
    void aNotificationStartsARunAlsoAfterTheDatabaseWasAway() {
        try (Postgres postgres = Postgres.own()) {
            Database erp = postgres.database();
            save("{'type':'postgres','connection':'" + rest.connect(erp) + "','channel':'New orders'}");
            Feed.soon()
                    .until(() -> !erp.rows(
                                    "select 1 from pg_stat_activity where query like 'listen%' and state = 'idle'")
                            .isEmpty());
            erp.execute("select pg_notify('New orders', '{\"id\": 1}')");
            Feed.soon().until(() -> feed.ids().equals(List.of(1)));

            postgres.stop();
            Feed.soon().until(() -> triggerState().contains("Not listening"));
            postgres.start();
            Feed.soon().until(() -> triggerState().contains("Working again"));
            erp.execute("select pg_notify('New orders', 'not JSON')", "select pg_notify('New orders', '{\"id\": 2}')");

            Feed.soon().until(() -> feed.ids().equals(List.of(1, 2)));
            assertThat(triggerState()).contains("It said: not JSON");
        }
    }
}
