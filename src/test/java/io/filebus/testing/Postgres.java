package io.filebus.testing;

import java.io.File;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A real PostgreSQL server. It trusts every loopback client. */
public final class Postgres extends DatabaseServer {
    private static final String USER = "filebus";
    private static Postgres shared;

    private final String data = folder.resolve("data").toString();

    private Postgres() {}

    /** The server that all tests of this JVM share. Tests that stop a server take their {@link #own}. */
    public static synchronized Postgres shared() {
        if (shared == null) {
            shared = own();
        }
        return shared;
    }

    /** A new, running server. */
    public static Postgres own() {
        String initdb = program("initdb").toString();
        var server = new Postgres();
        server.run(initdb, "-D", server.data, "-U", USER, "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
        server.start();
        return server;
    }

    /** From now on it speaks TLS, with a certificate that it has signed itself. */
    public Postgres withTls() {
        run(
                "openssl",
                "req",
                "-new",
                "-x509",
                "-nodes",
                "-subj",
                "/CN=localhost",
                "-out",
                data + "/server.crt",
                "-keyout",
                data + "/server.key");
        first().execute("alter system set ssl = on");
        stop();
        start();
        return this;
    }

    /** A new database in the encoding. */
    public Database database(String name, String encoding) {
        first().execute("create database " + name + " template template0 encoding '" + encoding + "'");
        return database(name);
    }

    public static Path psql() {
        return program("psql");
    }

    @Override
    List<String> serve() {
        return List.of(program("postgres").toString(), "-D", data, "-h", "127.0.0.1", "-p", "" + port(), "-k", "");
    }

    @Override
    void interrupt(Process server) {
        signal(server, "INT");
    }

    @Override
    void abort(Process server) {
        signal(server, "QUIT");
    }

    private void signal(Process server, String signal) {
        if (server.isAlive()) {
            run(program("pg_ctl").toString(), "kill", signal, "" + server.pid());
        }
    }

    @Override
    Database first() {
        return database("postgres");
    }

    @Override
    Database database(String name) {
        return new Database(name, "jdbc:postgresql://127.0.0.1:" + port() + "/" + name, USER, "secret");
    }

    private static Path program(String name) {
        File[] versions = new File("/usr/lib/postgresql").listFiles();
        return program(
                name,
                Stream.of(versions == null ? new File[0] : versions)
                        .sorted(Comparator.reverseOrder())
                        .map(version -> version.toPath().resolve("bin"))
                        .toList());
    }
}
