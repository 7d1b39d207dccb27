package io.filebus.pickup;

import io.filebus.folder.Stamp;
import io.filebus.ledger.FileRecords.Place;
import io.filebus.ledger.LedgerFile;
import io.filebus.project.InputFile;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import org.apache.commons.lang3.CharUtils;
import org.apache.commons.lang3.StringUtils;

/** The order of a feed's files, oldest first: by time or by name, and then by when they were seen. */
public final class FeedOrder {

    private FeedOrder() {}

    public static Comparator<Place> of(InputFile input) {
        Comparator<Place> first = input.orderBy() == InputFile.Order.NAME
                ? Comparator.comparing(Place::name, FeedOrder::compareNames).thenComparing(Place::time)
                : Comparator.comparing(Place::time);
        return first.thenComparing(Place::name).thenComparing(Place::seenAt).thenComparingLong(Place::id);
    }

    public static Comparator<LedgerFile> ofFiles(InputFile input) {
        return Comparator.comparing(file -> place(input, file), of(input));
    }

    public static Place place(InputFile input, LedgerFile file) {
        return new Place(
                file.id(),
                file.name(),
                file.orderTime().orElseGet(() -> orderTime(input, file)),
                file.seenAt(),
                file.grewFrom());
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

    /** Numbers compare as numbers, so that 9 comes before 10. Letter case does not count. */
    static int compareNames(String one, String other) {
        int at = 0;
        int otherAt = 0;
        while (at < one.length() && otherAt < other.length()) {
            int end = endOfNumber(one, at);
            int otherEnd = endOfNumber(other, otherAt);
            int order;
            if (end > at && otherEnd > otherAt) {
                String number = StringUtils.stripStart(one.substring(at, end), "0");
                String otherNumber = StringUtils.stripStart(other.substring(otherAt, otherEnd), "0");
                order = number.length() != otherNumber.length()
                        ? number.length() - otherNumber.length()
                        : number.compareTo(otherNumber);
                at = end;
                otherAt = otherEnd;
            } else {
                order = Character.toLowerCase(one.charAt(at++)) - Character.toLowerCase(other.charAt(otherAt++));
            }
            if (order != 0) {
                return order;
            }
        }
        return (one.length() - at) - (other.length() - otherAt);
    }

    private static int endOfNumber(String name, int start) {
        int end = start;
        while (end < name.length() && CharUtils.isAsciiNumeric(name.charAt(end))) {
            end++;
        }
        return end;
    }
}
