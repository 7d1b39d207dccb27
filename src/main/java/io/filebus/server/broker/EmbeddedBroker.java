package io.filebus.server.broker;

import io.filebus.home.Node;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Set;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.TransportConfiguration;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.remoting.impl.netty.NettyAcceptorFactory;
import org.apache.activemq.artemis.core.security.CheckType;
import org.apache.activemq.artemis.core.security.Role;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.spi.core.security.ActiveMQSecurityManager;
import org.jspecify.annotations.Nullable;

/** A persistent Artemis broker in the home. It has no port unless {@code --broker-port} gives it one. */
final class EmbeddedBroker {
    private static final String DEAD_LETTERS = "DLQ";
    private static final int JOURNAL_FILE_BYTES = 2 << 20;

    /** Messages beyond this, of all queues together, wait in page files. */
    private static final long MEMORY_BYTES = 8 << 20;

    /** The page file that a queue is writing stays in memory, where its messages take five times their size. */
    private static final int PAGE_BYTES = 512 << 10;

    /** What consumers may have open. The default follows the size of a page, and would stop a large transaction. */
    private static final int READ_BYTES = 20 << 20;

    /** Each queue reads so much of its page files ahead, with or without a consumer. */
    private static final int PREFETCH_BYTES = 256 << 10;

    private EmbeddedBroker() {}

    static ActiveMQServer start(Node node) throws Exception {
        Configuration configuration = new ConfigurationImpl()
                .setJournalType(JournalType.NIO)
                .setJournalFileSize(JOURNAL_FILE_BYTES)
                .setJournalPoolFiles(10)
                .setGlobalMaxSize(MEMORY_BYTES)
                // By default it blocks every sender once the disk is 90% full, however much room that leaves.
                .setMaxDiskUsage(-1)
                .setJMXManagementEnabled(false)
                .setSecurityEnabled(node.options().brokerPort() != null)
                .addAcceptorConfiguration("local", "vm://0")
                .addQueueConfiguration(QueueConfiguration.of(DEAD_LETTERS).setRoutingType(RoutingType.ANYCAST))
                .addAddressSetting(
                        "#",
                        new AddressSettings()
                                .setPageSizeBytes(PAGE_BYTES)
                                .setMaxReadPageBytes(READ_BYTES)
                                .setPrefetchPageBytes(PREFETCH_BYTES)
                                .setDeadLetterAddress(SimpleString.of(DEAD_LETTERS))
                                .setExpiryAddress(SimpleString.of("ExpiryQueue"))
                                .setAutoCreateExpiryResources(true));
        configuration.setBrokerInstance(node.home().broker().toFile());
        Integer port = node.options().brokerPort();
        if (port != null) {
            configuration.addAcceptorConfiguration(new TransportConfiguration(
                    NettyAcceptorFactory.class.getName(),
                    Map.of("host", node.options().host(), "port", port, "useEpoll", false, "useKQueue", false)));
        }
        var account = new Account(
                node.environment().get("BROKER_USER").orElse(""),
                node.environment().get("BROKER_PASSWORD").orElse(""));
        ActiveMQServer server = ActiveMQServers.newActiveMQServer(configuration, null, account, true);
        server.start();
        if (!server.isActive()) {
            throw new IllegalStateException("its journal or port could not be opened");
        }
        return server;
    }

    /** The one account, which may do everything. */
    private record Account(String name, String secret) implements ActiveMQSecurityManager {
        @Override
        public boolean validateUser(@Nullable String user, @Nullable String password) {
            return name.equals(user)
                    && password != null
                    && MessageDigest.isEqual(
                            password.getBytes(StandardCharsets.UTF_8), secret.getBytes(StandardCharsets.UTF_8));
        }

        @Override
        public boolean validateUserAndRole(
                @Nullable String user, @Nullable String password, Set<Role> roles, CheckType check) {
            return validateUser(user, password);
        }
    }
}
