package io.filebus.testing;

import java.sql.SQLException;

/** Serves this JVM's H2 databases on a free loopback port. */
public final class H2Server implements AutoCloseable {
    private final org.h2.tools.Server server;

    public H2Server() throws SQLException {
        server = org.h2.tools.Server.createTcpServer("-tcpPort", "" + Server.freePort(), "-tcpDaemon")
                .start();
    }

    public int port() {
        return server.getPort();
    }

    /** For a database from {@link Database#h2}. */
    public String url(Database database) {
        return "jdbc:h2:tcp://127.0.0.1:" + port() + "/mem:" + database.name();
    }

    @Override
    public void close() {
        server.stop();
    }
}
