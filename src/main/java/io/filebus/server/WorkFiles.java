package io.filebus.server;

import io.filebus.home.Home;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/** The home's work folder, which takes every temporary file of a node, so that the next start clears what a kill leaves. */
final class WorkFiles {
    private final Path folder;

    WorkFiles(Home home) throws IOException {
        folder = home.work();
        FileUtils.cleanDirectory(folder.toFile());
        // The JDK read this at its start, so only who asks for it follows: the libraries, and our own spills.
        System.setProperty(
                "java.io.tmpdir", Files.createDirectories(home.scratch()).toString());
    }

    Path folder(String name) throws IOException {
        return Files.createDirectories(folder.resolve(name));
    }

    /** Copies a part of the application out of the jar. Payara would copy it to the system's temporary folder. */
    Path archive(String name) throws IOException {
        Path file = folder.resolve(name);
        FileUtils.copyURLToFile(IOUtils.resourceToURL("/application/" + name), file.toFile());
        return file;
    }

    /** Joins files of {@code server-config}, under the first one's name and with their marks replaced. */
    Path configuration(List<String> names, Map<String, String> marks) throws IOException {
        var joined = new StringBuilder();
        for (String name : names) {
            joined.append(IOUtils.resourceToString("/server-config/" + name, StandardCharsets.UTF_8));
        }
        String text = joined.toString();
        for (var mark : marks.entrySet()) {
            text = text.replace(mark.getKey(), mark.getValue());
        }
        return Files.writeString(folder.resolve(names.getFirst()), text);
    }
}
