package io.filebus.testing;

import java.nio.file.Path;
import java.util.List;

/** A real MariaDB server. It trusts every loopback client. */
public final class MariaDb extends DatabaseServer {
    private static final List<Path> FOLDERS = List.of(Path.of("/usr/sbin"));
    private static MariaDb shared;

    private final String data = "--datadir=" + folder.resolve("data");

    private MariaDb() {}

    /** The server that all tests of this JVM share. */
    public static synchronized MariaDb shared() {
        if (shared == null) {
            String install = program("mariadb-install-db", FOLDERS).toString();
            var server = new MariaDb();
            server.run(install, "--no-defaults", server.data, "--skip-test-db", "--innodb-log-file-size=8M");
            server.start();
            shared = server;
        }
        return shared;
    }

    @Override
    List<String> serve() {
        return List.of(
                program("mariadbd", FOLDERS).toString(),
                "--no-defaults",
                data,
                "--bind-address=127.0.0.1",
                "--port=" + port(),
                "--socket=" + folder.resolve("socket"),
                "--innodb-log-file-size=8M",
                "--skip-grant-tables");
    }

    @Override
    void interrupt(Process server) {
        server.destroy();
    }

    @Override
    void abort(Process server) {
        server.destroyForcibly();
    }

    @Override
    Database first() {
        return database("mysql");
    }

    @Override
    Database database(String name) {
        return new Database(name, "jdbc:mariadb://127.0.0.1:" + port() + "/" + name, "root", "");
    }
}
