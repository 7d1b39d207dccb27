package io.filebus.server;

import fish.payara.micro.boot.PayaraMicroBoot;
import fish.payara.micro.boot.PayaraMicroLauncher;
import io.filebus.home.Node;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Payara Micro's own launcher, but for the class loader that it runs in. */
final class Micro extends PayaraMicroLauncher {
    /** Returns once the server has booted and tried to deploy. */
    static void boot(Node node, Optional<Tls> tls, WorkFiles work) throws StartException, IOException {
        silenceUnsafeWarning();
        Tls.trustWhatJavaTrusts();
        // Started on several threads, Payara's services deadlock in HK2 at about one start in thirty on a busy machine.
        System.setProperty("org.glassfish.startupThreadPolicy", "USE_NO_THREADS");
        String[] arguments = {
            "--nohazelcast",
            "--disablephonehome",
            tls.isPresent() ? "--sslport" : "--port",
            Integer.toString(node.options().port()),
            "--prebootcommandfile",
            commands(node, tls, work).toString(),
            "--rootdir",
            work.folder("payara").toString(),
            "--deploy",
            work.archive("broker.rar").toString(),
            "--deploy",
            work.archive("ROOT.war").toString()
        };
        try {
            registerLaunchedInstance((PayaraMicroBoot) new Micro().launch("create", arguments));
        } catch (Exception e) {
            throw new StartException("Payara Micro did not start", e);
        }
    }

    private static Path commands(Node node, Optional<Tls> tls, WorkFiles work) throws IOException {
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

    @Override
    protected Object launch(String method, String[] arguments, String mainClass, ClassLoader unpacked)
            throws Exception {
        return super.launch(method, arguments, mainClass, new IndexedLoader(((URLClassLoader) unpacked).getURLs()));
    }
}
