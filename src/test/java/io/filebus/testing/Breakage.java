package io.filebus.testing;

import io.filebus.server.StoreSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.apache.commons.io.IOUtils;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;

/** What can break inside a server's process. The class is also the Java agent that does it there, when a file tells it to. */
public enum Breakage {
    FULL_HEAP,
    BLOCKED_H2,
    BLOCKED_STOP;

    private static Object[] held;

    /** Gives the agent to a server that has not been started yet. */
    public static Server allowIn(Server server) throws IOException {
        Path jar = server.home().resolveSibling("breakage.jar");
        var manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", Breakage.class.getName());
        try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            // The JVM loads the types of all the agent's methods.
            for (Class<?> type : List.of(Breakage.class, Server.class)) {
                String entry = type.getName().replace('.', '/') + ".class";
                out.putNextEntry(new JarEntry(entry));
                out.write(IOUtils.resourceToByteArray(entry, type.getClassLoader()));
            }
        }
        List<String> options = new ArrayList<>(Server.usualOptions());
        options.add("-javaagent:" + jar);
        return server.withJavaOptions(options.toArray(String[]::new));
    }

    public void causeIn(Server server) throws IOException {
        Path order = Files.createFile(server.home().resolveSibling(name()));
        Feed.soon().until(() -> Files.notExists(order));
    }

    public static void premain(String arguments) {
        for (Breakage breakage : values()) {
            Thread.ofPlatform().daemon().start(breakage::awaitOrder);
        }
    }

    private void awaitOrder() {
        try {
            while (Files.notExists(Path.of(name()))) {
                Thread.sleep(100);
            }
            if (this == BLOCKED_STOP) {
                Runtime.getRuntime().addShutdownHook(new Thread(Breakage::hang));
            }
            Files.delete(Path.of(name()));
            if (this == BLOCKED_H2) {
                var session = (SessionLocal) StoreSource.address()
                        .connect()
                        .unwrap(JdbcConnection.class)
                        .getSession();
                session.getDatabase().getStore().getMvStore().executeFilestoreOperation(Breakage::hang);
            } else if (this == FULL_HEAP) {
                fillHeap();
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private static void fillHeap() {
        for (int bytes = 1 << 20; bytes >= 1 << 16; ) {
            try {
                held = new Object[] {held, new byte[bytes]};
            } catch (OutOfMemoryError e) {
                bytes /= 4;
            }
        }
    }

    private static void hang() {
        while (true) {
            LockSupport.park();
        }
    }
}
