package io.filebus.folder;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/**
 * The file that says that a data file is complete. {@code .ok} means {@code a.csv.ok} or {@code a.ok}; a name with
 * {@code ${name}} or {@code ${fileName}} in it is one marker a file; any other name is one marker for the folder.
 */
public final class Marker {
    private static final String NAME = "${name}";
    private static final String FILE_NAME = "${fileName}";

    /** What a marker's setting may use besides parameters, each standing for itself until a data file is known. */
    public static final Map<String, Object> VARIABLES = Map.of("name", NAME, "fileName", FILE_NAME);

    private final List<String> templates;
    private final Glob all;

    public Marker(String setting) {
        String suffix = setting.startsWith("*.") ? setting.substring(1) : setting;
        templates = suffix.startsWith(".") ? List.of(FILE_NAME + suffix, NAME + suffix) : List.of(setting);
        all = new Glob(templates.getFirst().replace(NAME, "*").replace(FILE_NAME, "*"));
    }

    public boolean forFolder() {
        return !templates.getFirst().contains(NAME) && !templates.getFirst().contains(FILE_NAME);
    }

    boolean is(String fileName) {
        return all.matches(fileName);
    }

    /** The name that a data file's marker is expected under. */
    public String nameFor(String dataFile) {
        return fill(templates.getFirst(), dataFile);
    }

    /** The marker beside a data file, with its own part in the case given, or all upper or lower. */
    public Optional<Path> beside(Path dataFile) {
        String fileName = String.valueOf(dataFile.getFileName());
        return templates.stream()
                .flatMap(template -> Stream.of(
                        template, recase(template, String::toUpperCase), recase(template, String::toLowerCase)))
                .distinct()
                .map(template -> dataFile.resolveSibling(fill(template, fileName)))
                .filter(marker -> Files.isRegularFile(marker, LinkOption.NOFOLLOW_LINKS))
                .findFirst();
    }

    private static String recase(String template, BiFunction<String, Locale, String> recase) {
        return recase.apply(template, Locale.ROOT)
                .replace(recase.apply(NAME, Locale.ROOT), NAME)
                .replace(recase.apply(FILE_NAME, Locale.ROOT), FILE_NAME);
    }

    private static String fill(String template, String fileName) {
        return template.contains(FILE_NAME)
                ? template.replace(FILE_NAME, fileName)
                : template.replace(NAME, FilenameUtils.removeExtension(fileName));
    }
}
