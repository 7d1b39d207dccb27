package io.filebus.catalog;

import io.filebus.connection.Site;
import io.filebus.home.Node;
import io.filebus.layout.Emission;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.memory.Budget;
import io.filebus.project.InvalidException;
import io.filebus.project.Problem;
import io.filebus.read.ReadSettings;
import io.filebus.security.Caller;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** Detects and previews files, and changes nothing. */
@ApplicationScoped
public class Samples {
    @Inject
    private Caller caller;

    @Inject
    private Site site;

    @Inject
    private Node node;

    @Inject
    private Budget budget;

    private interface Use<T> {
        T of(Path file, @Nullable String encodingHint) throws IOException;
    }

    /** Completes a layout, whose keys are all kept. */
    public Finding detect(Sample sample, Layout given) throws IOException {
        Finding found = with(sample, given, (file, hint) -> Finding.of(file, given, hint));
        return sample instanceof Sample.Pasted
                ? found.withLastingEncoding(Layouts.format(given).lasting().encoding())
                : found;
    }

    /** A fault of the file is the preview's error. */
    public Preview preview(Sample sample, Layout layout, Emission emission) throws IOException {
        return preview(sample, ReadSettings.of(layout, Instant.now()).withEmission(emission));
    }

    Preview preview(Sample sample, ReadSettings settings) throws IOException {
        return with(sample, settings.layout(), (file, hint) -> FileStart.read(file, settings.withEncodingHint(hint)));
    }

    private <T> T with(Sample sample, Layout layout, Use<T> use) throws IOException {
        caller.require(Role.ADMINISTRATOR);
        InvalidException.throwIfAny(Problem.of(layout));
        return switch (sample) {
            case Sample.Stored(String connection, String location) -> {
                Path file = site.folder(connection).resolve(location);
                if (!Files.isRegularFile(file)) {
                    throw new InvalidException("file", "there is no file " + location + " in " + connection);
                }
                yield budget.call(() -> use.of(file, site.encodingHint(connection)));
            }
            case Sample.Uploaded(String name, byte[] bytes) -> inScratch(name, bytes, use);
            case Sample.Pasted(String text) -> {
                Charset stated = Layouts.format(layout).charset();
                boolean fits = stated.canEncode() && stated.newEncoder().canEncode(text);
                yield inScratch("text", text.getBytes(fits ? stated : StandardCharsets.UTF_8), use);
            }
        };
    }

    private <T> T inScratch(String name, byte[] bytes, Use<T> use) throws IOException {
        if (bytes.length > Sample.MOST_BYTES) {
            throw new InvalidException("", "A sample has at most " + (Sample.MOST_BYTES >> 20) + " MB.");
        }
        Path folder =
                Files.createTempDirectory(Files.createDirectories(node.home().scratch()), "sample");
        try {
            String plain = name.matches("\\w[\\w .-]{0,99}") ? name : "sample";
            Path file = Files.write(folder.resolve(plain), bytes);
            return budget.call(() -> use.of(file, null));
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }
}
