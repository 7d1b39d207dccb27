package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/** Nodes and installations are not taken for each other. */
class InstallationsIT {
    private static Server on(Database store) {
        Server owner = Server.shared();
        return new Server()
                .withStore(store)
                .set("BROKER_URL", owner.brokerUrl())
                .set("BROKER_USER", "broker")
                .set("BROKER_PASSWORD", Server.PASSWORD);
    }

    @Test
    void aCopiedHomeIsRefusedAndAKilledNodeIsNot() throws IOException {
        Database store = Postgres.shared().database();
        try (Server original = on(store).start();
                Server copy = on(store)) {
            FileUtils.copyDirectory(
                    original.home().resolve("keys").toFile(),
                    copy.home().resolve("keys").toFile());
            Path id = copy.home().resolve("keys/node");
            copy.launch();
            Feed.soon().until(() -> !copy.process().isAlive() || copy.console().contains("is ready"));
            assertThat(copy.console().lines()).singleElement().asString().contains("is a copy", "delete " + id);
            assertThat(copy.awaitExit()).isEqualTo(1);

            original.kill();
            Files.delete(id);
            copy.launch();
            original.start();
            copy.awaitReady();
            assertThat(copy.rest().get("/nodes").array()).hasSize(2);
            assertThat(runQueue(copy)).isEqualTo(runQueue(original));
        }
    }

    @Test
    void anotherInstallationOnTheBrokerHasItsOwnQueue() throws Exception {
        Server owner = Server.shared();
        try (Server guest = on(Postgres.shared().database()).start();
                var locator = ActiveMQClient.createServerLocator(owner.brokerUrl());
                var session = locator.createSessionFactory()
                        .createSession("broker", Server.PASSWORD, false, true, true, false, 0)) {
            assertThat(session.queueQuery(SimpleString.of("filebus.runs")).isExists())
                    .as("a queue that both take from")
                    .isFalse();
            assertThat(runQueue(guest)).isNotEqualTo(runQueue(owner));
            for (Server server : List.of(owner, guest)) {
                var feed = new Feed(server).manual("");
                feed.drop("a.csv", "id,qty\n1,1\n");
                feed.runWell();
                assertThat(session.queueQuery(SimpleString.of(runQueue(server))).getConsumerCount())
                        .isPositive();
            }
        }
    }

    private static String runQueue(Server server) {
        return server.log().replaceFirst("(?s).*Runs are announced on the queue (\\S+)\\.\\s.*", "$1");
    }
}
