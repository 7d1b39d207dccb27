package io.filebus;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.operator.Graph;
import io.filebus.project.Documents;
import io.filebus.project.Operator;
import io.filebus.project.Project;
import io.filebus.testing.Server;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual's examples run, and its links lead somewhere. */
class ManualIT {
    private static final Pattern BLOCK = Pattern.compile("^```(\\w+)\\n(.*?)^```", Pattern.MULTILINE | Pattern.DOTALL);
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Path.of("docs"))) {
            return Stream.concat(
                            Stream.of(Path.of("README.md"), Path.of("examples/README.md")),
                            docs.filter(page -> page.toString().endsWith(".md")))
                    .toList();
        }
    }

    private static List<String> blocks(Path page, String language) throws IOException {
        return BLOCK.matcher(Files.readString(page))
                .results()
                .filter(block -> block.group(1).equals(language))
                .map(block -> block.group(2))
                .toList();
    }

    /** Its {@code sh} blocks are one script, whose output has the lines of its {@code text} blocks in their order. */
    @Test
    void theTutorialDoesWhatItSays() throws IOException, InterruptedException {
        Path tutorial = Path.of("docs/tutorial.md");
        Server server = Server.shared();
        String filebus =
                "filebus() { '" + Server.JAVA + "' -XX:TieredStopAtLevel=1 -jar '" + Server.JAR + "' \"$@\"; }\n";
        var shell = new ProcessBuilder("bash", "-ec", filebus + String.join("", blocks(tutorial, "sh")))
                .directory(server.files().toFile())
                .redirectErrorStream(true);
        shell.environment().putAll(Map.of("FILEBUS_API_TOKEN", Server.TOKEN, "FILEBUS_URL", server.url()));

        Process process = shell.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(process.waitFor()).as(output).isZero();
        assertThat(output)
                .containsSubsequence(
                        String.join("", blocks(tutorial, "text")).lines().toList());
    }

    @Test
    void everyDocumentInTheManualIsValid() throws IOException {
        int checked = 0;
        for (Path page : pages()) {
            for (String block : blocks(page, "json")) {
                if (block.startsWith("{\"format\"")) {
                    assertThat(Layouts.problems(Documents.read(block, Layout.class)))
                            .as(block)
                            .isEmpty();
                    checked++;
                } else if (block.startsWith("{") && block.contains("\"operators\": [") && !block.contains("…")) {
                    assertThat(Graph.problems(Documents.read(block, Project.class)))
                            .as(block)
                            .isEmpty();
                    checked++;
                } else if (block.matches("(?s)\\{\"type\": \"(input|output).*")) {
                    Documents.read(block, Operator.class);
                    checked++;
                }
            }
        }
        assertThat(checked).isGreaterThan(5);
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        for (Path page : pages()) {
            for (var link : LINK.matcher(Files.readString(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("a link in %s", page).exists();
                if (link.group(2) != null) {
                    assertThat(Files.readAllLines(target))
                            .as("%s in %s", link.group(), page)
                            .filteredOn(line -> line.startsWith("#"))
                            .map(heading -> heading.toLowerCase(Locale.ROOT)
                                    .replaceAll("^#+ |[^\\w -]", "")
                                    .replace(' ', '-'))
                            .contains(link.group(2));
                }
            }
        }
    }
}
