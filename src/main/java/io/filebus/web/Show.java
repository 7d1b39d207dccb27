package io.filebus.web;

import io.filebus.bus.Word;
import io.filebus.pickup.Pickup;
import io.filebus.service.FileView;
import io.filebus.service.RunView;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.FacesContext;
import jakarta.inject.Named;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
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
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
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

    /** A parameter's value, cut short if it is long. */
    public String value(@Nullable JsonValue value) {
        return StringUtils.abbreviate(
                value instanceof JsonString text ? text.getString() : Objects.toString(value, ""), "…", 300);
    }

    /** The rows a second that a run has read. */
    public String rate(RunView run) {
        if (run.startedAt() == null || run.rowsRead() == 0) {
            return "";
        }
        long millis = Duration.between(run.startedAt(), Objects.requireNonNullElseGet(run.endedAt(), Instant::now))
                .toMillis();
        return number(run.rowsRead() * 1000 / Math.max(1, millis)) + " rows/s";
    }

    /** What started a run, and what for. */
    public String cause(RunView run) {
        return switch (run.kind()) {
            case REPLAY -> "Replay by " + run.startedBy();
            case WITHDRAW -> "Withdrawal by " + run.startedBy();
            case LOAD ->
                switch (run.cause()) {
                    case MANUAL, COMPLETION -> run.startedBy();
                    case RETRY -> "Retry, " + run.startedBy();
                    case FILE, CRON, QUEUE, POSTGRES ->
                        StringUtils.capitalize(run.cause().word()) + " trigger";
                };
        };
    }

    /** How far a file's after-read action has come. */
    public String afterRead(FileView file) {
        return switch (file.afterRead()) {
            case NONE -> file.location() == null ? "Gone" : file.state().settled() ? "Left in place" : "";
            case PENDING -> "Pending";
            case HOLDING ->
                file.location() == null || Pickup.isToBeDeleted(file.location()) ? "To be deleted" : "Moved";
            case DONE -> file.location() == null ? "Deleted or gone" : "Moved";
        };
    }

    public String word(Object state) {
        return state instanceof Word word ? word.word() : state.toString();
    }

    /** The CSS class that colours a state. */
    public String tone(Object state) {
        return switch (word(state)) {
            case "succeeded", "loaded", "enabled", "working", "healthy", "up" -> "good";
            case "failed", "refused", "failing", "silent", "stuck", "trigger" -> "bad";
            case "held",
                    "stalled",
                    "unsent",
                    "late",
                    "gap",
                    "rejects",
                    "columns",
                    "dropped",
                    "incomplete",
                    "abandoned" -> "warn";
            case "queued", "running", "waiting", "loading", "publishing" -> "busy";
            default -> "quiet";
        };
    }
}
