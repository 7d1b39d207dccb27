package io.filebus.web;

import io.filebus.bus.Word;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.FacesContext;
import jakarta.inject.Named;
import jakarta.servlet.http.Cookie;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Values as pages write them. */
@Named
@RequestScoped
public class Show {
    private static final DateTimeFormatter THIS_YEAR = DateTimeFormatter.ofPattern("d MMM HH:mm:ss", Locale.ENGLISH);
    private static final DateTimeFormatter ANY_YEAR =
            DateTimeFormatter.ofPattern("d MMM uuuu HH:mm:ss", Locale.ENGLISH);

    /** The browser's time zone, which {@code filebus.js} puts in a cookie; UTC without it. */
    public ZoneId zone() {
        var cookies = FacesContext.getCurrentInstance().getExternalContext().getRequestCookieMap();
        try {
            return cookies.get("zone") instanceof Cookie cookie ? ZoneId.of(cookie.getValue()) : ZoneOffset.UTC;
        } catch (DateTimeException e) {
            return ZoneOffset.UTC;
        }
    }

    public String time(@Nullable Instant moment) {
        if (moment == null) {
            return "";
        }
        ZonedDateTime local = moment.atZone(zone());
        return local.format(local.getYear() == LocalDate.now(zone()).getYear() ? THIS_YEAR : ANY_YEAR);
    }

    /** How long something took, or has taken so far if it has no end. */
    public String duration(@Nullable Instant start, @Nullable Instant end) {
        if (start == null) {
            return "";
        }
        Duration taken = Duration.between(start, end == null ? Instant.now() : end);
        if (taken.toSeconds() < 1) {
            return Math.max(0, taken.toMillis()) + " ms";
        }
        if (taken.toMinutes() < 1) {
            return String.format(Locale.ROOT, "%.1f s", taken.toMillis() / 1000.0);
        }
        return taken.toHours() < 1
                ? taken.toMinutes() + " min " + taken.toSecondsPart() + " s"
                : taken.toHours() + " h " + taken.toMinutesPart() + " min";
    }

    public String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** "1 row", "2,000 rows". */
    public String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public String size(long bytes) {
        int thousands = Math.min(4, (Long.toString(bytes).length() - 1) / 3);
        return thousands == 0
                ? count(bytes, "byte")
                : String.format(
                        Locale.ROOT, "%.1f %cB", bytes / Math.pow(1000, thousands), "kMGT".charAt(thousands - 1));
    }

    public String word(Object state) {
        return state instanceof Word word ? word.word() : state.toString();
    }

    /** The CSS class that colours a state. */
    public String tone(Object state) {
        return switch (word(state)) {
            case "succeeded", "loaded", "enabled", "working", "healthy", "up" -> "good";
            case "failed", "refused", "failing", "silent", "stuck" -> "bad";
            case "held", "late", "stalled" -> "warn";
            case "queued", "running", "waiting", "loading", "publishing" -> "busy";
            default -> "quiet";
        };
    }
}
