package io.filebus.server;

import fish.payara.micro.boot.loader.OpenURLClassLoader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Knows which of Payara's 350 jars holds each name. Asking them in turn, as a plain loader does for every class and
 * for every name that is nowhere, takes a quarter of the start.
 */
final class IndexedLoader extends OpenURLClassLoader {
    /** A name that needs no escaping in a URL. */
    private static final Pattern CLASS_FILE = Pattern.compile("[\\w/$]+\\.class");

    private record Jar(URL url, JarFile file) {}

    private final Map<String, Jar> firstWith = new HashMap<>();
    private final List<File> folders = new ArrayList<>();

    IndexedLoader(URL[] urls) throws IOException, URISyntaxException {
        super(urls);
        for (URL url : urls) {
            var file = new File(url.toURI());
            if (file.isDirectory()) {
                folders.add(file);
            } else {
                var jar = new Jar(url, new JarFile(file, false, ZipFile.OPEN_READ, Runtime.version()));
                jar.file().versionedStream().forEach(entry -> firstWith.putIfAbsent(entry.getName(), jar));
            }
        }
    }

    @Override
    public void addURL(URL url) {
        throw new UnsupportedOperationException("Not in the index: " + url);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        String path = name.replace('.', '/') + ".class";
        Jar jar = firstWith.get(path);
        if (jar == null) {
            throw new ClassNotFoundException(name);
        }
        try (InputStream in = jar.file().getInputStream(jar.file().getJarEntry(path))) {
            String packageName = name.substring(0, Math.max(0, name.lastIndexOf('.')));
            Manifest manifest =
                    getDefinedPackage(packageName) == null ? jar.file().getManifest() : null;
            if (manifest != null) {
                definePackage(packageName, manifest, jar.url());
            }
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length, new CodeSource(jar.url(), (CodeSigner[]) null));
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    @Override
    public @Nullable URL findResource(String name) {
        Jar jar = CLASS_FILE.matcher(name).matches() ? firstWith.get(name) : null;
        if (jar != null && !jar.file().isMultiRelease()) {
            try {
                return URI.create("jar:" + jar.url() + "!/" + name).toURL();
            } catch (MalformedURLException e) {
                throw new IllegalStateException(e);
            }
        }
        return exists(name) ? super.findResource(name) : null;
    }

    @Override
    public Enumeration<URL> findResources(String name) throws IOException {
        return exists(name) ? super.findResources(name) : Collections.emptyEnumeration();
    }

    private boolean exists(String name) {
        return firstWith.containsKey(name)
                || firstWith.containsKey(name + "/")
                || folders.stream().anyMatch(folder -> new File(folder, name).exists());
    }
}
