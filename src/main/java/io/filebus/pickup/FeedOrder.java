package io.filebus.pickup;

import io.filebus.folder.Stamp;
import io.filebus.ledger.FileRecords.Place;
import io.filebus.ledger.LedgerFile;
import io.filebus.project.InputFile;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Pattern;

/** The order of a feed's files, oldest first: by time or by name, and then by when they were seen. */
public final class FeedOrder {
    private static final Pattern DIGITS = Pattern.compile("0*(\\d+)");

    private FeedOrder() {}

    public static Comparator<Place> of(InputFile input) {
        Comparator<Place> first = input.orderBy() == InputFile.Order.NAME
                ? Comparator.<Place, String>comparing(place -> numbersAsNumbers(place.name()))
                        .thenComparing(Place::time)
                : Comparator.comparing(Place::time);
        return first.thenComparing(Place::name).thenComparing(Place::seenAt).thenComparingLong(Place::id);
    }

    public static Comparator<LedgerFile> ofFiles(InputFile input) {
        return Comparator.comparing(file -> place(input, file), of(input));
    }

    public static Place place(InputFile input, LedgerFile file) {
        return new Place(
                file.id(), file.name(), file.orderTime().orElseGet(() -> orderTime(input, file)), file.seenAt());
    }

    /** A file that is dated in the future counts from its arrival. Those that arrive together keep their order. */
    private static Instant orderTime(InputFile input, LedgerFile file) {
        Instant own = time(input, file.stamp());
        long millisAhead = Duration.between(file.stableSince(), own).toMillis();
        return millisAhead <= 0 ? own : file.stableSince().plusNanos(Math.min(millisAhead, 1_000_000_000));
    }

    public static Instant time(InputFile input, Stamp stamp) {
        return input.orderBy() == InputFile.Order.CREATED ? stamp.created() : stamp.modified();
    }

    /** Each number follows its length, so that 9 comes before 10. Letter case does not count. */
    private static String numbersAsNumbers(String name) {
        return DIGITS.matcher(name.toLowerCase(Locale.ROOT))
                .replaceAll(number -> "0" + (char) ('a' + number.group(1).length()) + number.group(1));
    }
}
