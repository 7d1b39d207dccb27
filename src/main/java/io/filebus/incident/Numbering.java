package io.filebus.incident;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.filebus.folder.Folder;
import io.filebus.project.InvalidException;
import io.filebus.project.Sequence;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the number of a {@link Sequence} in a file's name. */
final class Numbering {
    private static final String LAST_NUMBER = "(\\d+)\\D*$";

    /** A file's number as it is written, and the series that it counts in. */
    record Place(String series, String digits) {}

    private final Pattern pattern;
    private final int number;
    private final @Nullable Integer series;

    /** Throws an {@link InvalidException} for the field {@code regex}. */
    Numbering(Sequence sequence) {
        try {
            pattern = Pattern.compile(Objects.requireNonNullElse(sequence.regex(), LAST_NUMBER));
        } catch (PatternSyntaxException e) {
            throw new InvalidException("regex", String.valueOf(e.getMessage()));
        }
        Map<String, Integer> groups = pattern.namedGroups();
        series = groups.get("series");
        if (!groups.containsKey("number") && (pattern.groupCount() != 1 || series != null)) {
            throw new InvalidException(
                    "regex", "expected one group around the number, as in orders_(\\d+), or a group (?<number>\\d+)");
        }
        number = groups.getOrDefault("number", 1);
    }

    Optional<Place> place(String location) {
        Matcher matcher = pattern.matcher(Folder.fileName(location));
        String digits = matcher.find() ? matcher.group(number) : null;
        if (digits == null || !digits.matches("\\d{1,18}")) {
            return Optional.empty();
        }
        return Optional.of(new Place(series == null ? "" : Objects.toString(matcher.group(series), ""), digits));
    }
}
