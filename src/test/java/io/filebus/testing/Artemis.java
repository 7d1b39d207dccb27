package io.filebus.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.activemq.artemis.core.config.impl.SecurityConfiguration;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.spi.core.security.ActiveMQJAASSecurityManager;
import org.apache.activemq.artemis.spi.core.security.jaas.InVMLoginModule;

/** A standalone broker on loopback, in a JVM of its own. Its user {@code filebus} may do only what the manual says. */
public final class Artemis implements AutoCloseable {
    private static final String UP = "The broker is up.";

    private final int port = Server.freePort();
    private final Path folder;
    private final String password;
    private Process process;

    public Artemis(Path folder, String password) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.password = password;
        String permissions = Pattern.compile("(?s)<security-setting .*</security-setting>")
                .matcher(Files.readString(Path.of("docs/operations.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        Files.writeString(folder.resolve("broker.xml"), """
                <configuration xmlns="urn:activemq">
                  <core xmlns="urn:activemq:core">
                    <jmx-management-enabled>false</jmx-management-enabled>
                    <journal-type>NIO</journal-type>
                    <journal-file-size>1048576</journal-file-size>
                    <max-disk-usage>-1</max-disk-usage>
                    <acceptors><acceptor name="all">tcp://127.0.0.1:%d</acceptor></acceptors>
                    <security-settings>%s</security-settings>
                  </core>
                </configuration>""".formatted(port, permissions));
    }

    public String url() {
        return "tcp://127.0.0.1:" + port;
    }

    public void start() throws IOException {
        Path console = folder.resolve("console");
        var builder = new ProcessBuilder(List.of(
                Server.JAVA,
                "-Xmx128m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                Artemis.class.getName(),
                password));
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        process = builder.directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(console.toFile())
                .start();
        Feed.soon().until(() -> !process.isAlive() || Files.readString(console).contains(UP));
        assertThat(console).content().contains(UP);
    }

    public void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    @Override
    public void close() {
        kill();
    }

    /** Serves until the test's JVM closes standard input, or dies. */
    public static void main(String[] arguments) throws Exception {
        var users = new SecurityConfiguration();
        users.addUser("filebus", arguments[0]);
        users.addRole("filebus", "filebus");
        new EmbeddedActiveMQ()
                .setConfigResourcePath(Path.of("broker.xml").toUri().toString())
                .setSecurityManager(new ActiveMQJAASSecurityManager(InVMLoginModule.class.getName(), users))
                .start();
        System.out.println(UP);
        System.in.readAllBytes();
        System.exit(0);
    }
}
