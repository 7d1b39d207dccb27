package io.filebus.server;

import fish.payara.micro.boot.PayaraMicroBoot;
import fish.payara.micro.boot.PayaraMicroLauncher;
import fish.payara.micro.boot.loader.ExplodedURLClassloader;
import io.filebus.home.Node;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;

/** Payara Micro's own launcher, but for the class loader that it runs in. */
final class Micro extends PayaraMicroLauncher {
    private final WorkFiles work;
    private final Path root;
    private final FutureTask<IndexedLoader> unpacked;

    /** Begins to unpack Payara, which goes on while the caller prepares the store. */
    Micro(WorkFiles work) throws IOException {
        this.work = work;
        root = work.folder("payara");
        unpacked = new FutureTask<>(() -> new IndexedLoader(new ExplodedURLClassloader(root.toFile()).getURLs()));
        Thread.ofPlatform().name("filebus-unpack").daemon().start(unpacked);
    }

    /** Returns once the server has booted and tried to deploy. */
    void boot(Node node, Optional<Tls> tls) throws StartException, IOException {
        silenceUnsafeWarning();
        var outgoing = new OutgoingTls(work);
        // Started on several threads, Payara's services deadlock in HK2 at about one start in thirty on a busy machine.
        System.setProperty("org.glassfish.startupThreadPolicy", "USE_NO_THREADS");
        // Lets Weld make the proxy of a bean whose only constructor takes arguments.
        System.setProperty("org.jboss.weld.construction.relaxed", "true");
        String[] arguments = {
            "--nohazelcast",
            "--disablephonehome",
            tls.isPresent() ? "--sslport" : "--port",
            Integer.toString(node.options().port()),
            "--prebootcommandfile",
            commands(node, tls).toString(),
            "--rootdir",
            root.toString(),
            "--deploy",
            work.archive("broker.rar").toString(),
            "--deploy",
            work.archive("ROOT.war").toString()
        };
        try (InputStream properties = Micro.class.getResourceAsStream(BOOT_PROPS_FILE)) {
            setPayaraBootProperties(properties);
            registerLaunchedInstance((PayaraMicroBoot) launch("create", arguments, getMainClass(), unpacked.get()));
            outgoing.restore(unpacked.get());
        } catch (Exception e) {
            throw new StartException("Payara Micro did not start", e);
        }
    }

    private Path commands(Node node, Optional<Tls> tls) throws IOException {
        Map<String, String> marks = new HashMap<>();
        marks.put("@host@", InetAddress.getByName(node.options().host()).getHostAddress());
        marks.put("@listener@", node.environment().scheme() + "-listener");
        List<String> parts = new ArrayList<>(List.of("pre-boot.txt"));
        tls.ifPresent(key -> {
            parts.add("https.txt");
            marks.put("@keystore@", key.copy().toString().replace("\\", "/"));
            marks.put("@password@", key.password());
        });
        if (node.environment().get("TRUSTED_PROXIES").isPresent()) {
            parts.add("proxy.txt");
        }
        return work.configuration(parts, marks);
    }

    /** From Java 24 the JVM warns that Artemis's libraries use Unsafe, and a manifest cannot give the flag that allows it. */
    private static void silenceUnsafeWarning() {
        try {
            Field warned = Class.forName("sun.misc.Unsafe").getDeclaredField("memoryAccessWarned");
            warned.setAccessible(true);
            warned.setBoolean(null, true);
        } catch (ReflectiveOperationException e) {
            // This JVM has no such warning.
        }
    }
}
