package io.filebus.folder;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which files of a folder are data, by their names under it. */
public final class Selection {
    private static final List<String> TEMPORARY = List.of(".tmp", ".part", ".filepart", ".crdownload");
    private static final List<String> USUAL_MARKERS = List.of(".ok", ".done", ".ready", ".trg");
    private static final List<String> LITTER = List.of("thumbs.db", "desktop.ini");

    private final @Nullable String maskText;
    private final @Nullable Glob mask;
    private final @Nullable Pattern regex;
    private final @Nullable Glob exclude;
    private final @Nullable Marker marker;

    /** Any part may be null. Throws an IllegalArgumentException that says what is wrong with a pattern. */
    public Selection(@Nullable String mask, @Nullable String regex, @Nullable String exclude, @Nullable Marker marker) {
        this.maskText = mask == null || mask.isBlank() ? null : mask;
        this.mask = maskText == null ? null : new Glob(maskText);
        this.exclude = exclude == null || exclude.isBlank() ? null : new Glob(exclude);
        this.marker = marker;
        try {
            this.regex = regex == null ? null : Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** Why a file of this name is never data, whatever the mask is. */
    public static Optional<String> neverPicked(String fileName) {
        String lower = fileName.toLowerCase(Locale.ROOT);
        if (lower.startsWith(".") || LITTER.contains(lower)) {
            return Optional.of("A hidden file.");
        }
        if (lower.startsWith("~$")) {
            return Optional.of("The lock file of a document that is open in Office.");
        }
        if (TEMPORARY.stream().anyMatch(lower::endsWith)) {
            return Optional.of("A temporary file, by its extension.");
        }
        return Optional.empty();
    }

    public static boolean looksLikeMarker(String fileName) {
        return USUAL_MARKERS.stream().anyMatch(fileName.toLowerCase(Locale.ROOT)::endsWith);
    }

    /** Why the file is not picked up; empty if it is. */
    public Optional<String> objection(String name) {
        String fileName = Folder.fileName(name);
        return neverPicked(fileName).or(() -> {
            if ((marker != null && marker.is(fileName)) || (looksLikeMarker(fileName) && !askedFor(fileName))) {
                return Optional.of("A marker file.");
            }
            if (mask != null && !mask.matches(name)) {
                return Optional.of("Not in the mask " + maskText + ".");
            }
            if (regex != null && !regex.matches(name) && !regex.matches(fileName)) {
                return Optional.of("Does not match " + regex.pattern() + ".");
            }
            return exclude != null && exclude.matches(name) ? Optional.of("Excluded by name.") : Optional.empty();
        });
    }

    private boolean askedFor(String fileName) {
        String extension = fileName.substring(fileName.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
        String patterns = maskText + " " + (regex == null ? "" : regex.pattern());
        return patterns.toLowerCase(Locale.ROOT).contains(extension);
    }
}
