package io.filebus.store;

import io.filebus.bus.Word;
import io.filebus.ledger.Numbered;
import io.filebus.ledger.Texts;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Troubles of one kind in one project that began close together, from the first until none is left. */
@Entity
@Table(name = "incident")
public class Incident extends Numbered {
    /** What is wrong. */
    public enum Kind implements Word {
        REFUSED("a file was refused"),
        HELD("a file is held"),
        FAILED("a run failed"),
        STALLED("a run makes no progress"),
        TRIGGER("a trigger is not working"),
        LATE("a file is late"),
        GAP("a file is missing from the sequence"),
        STUCK("an after-read action is stuck"),
        REJECTS("bad rows were left out"),
        COLUMNS("a file has a new column"),
        INCOMPLETE("an output may lack rows"),
        UNSENT("an alert cannot be sent"),
        DROPPED("a table left rows out");

        private final String headline;

        Kind(String headline) {
            this.headline = headline;
        }

        public String headline() {
            return headline;
        }
    }

    /** One thing that is wrong now. {@code since} stays the same for as long as it lasts. */
    public record Trouble(
            Kind kind,
            Instant since,
            String message,
            @Nullable Long file,
            @Nullable Long run) {}

    private String project;

    @Enumerated(EnumType.STRING)
    private Kind kind;

    @Column(name = "first_since")
    private Instant firstSince;

    @Column(name = "last_since")
    private Instant lastSince;

    private int troubles;
    private String message = "";

    @Column(name = "file_id")
    private @Nullable Long file;

    @Column(name = "run_id")
    private @Nullable Long run;

    @Column(name = "opened_at")
    private Instant openedAt;

    /** When the last trouble went. Until the incident is closed, one may come back. */
    @Column(name = "cleared_at")
    private @Nullable Instant clearedAt;

    private boolean closed;
    private boolean dismissed;

    protected Incident() {}

    public Incident(String project, Trouble first, Instant now) {
        this.project = project;
        this.kind = first.kind();
        this.firstSince = first.since();
        this.lastSince = first.since();
        this.openedAt = now;
    }

    /** Whether the time is among those of its troubles, give or take the margin. */
    public boolean spans(Instant since, Duration margin) {
        return !since.isBefore(firstSince.minus(margin)) && !since.isAfter(lastSince.plus(margin));
    }

    /** Whether {@link #show} would change nothing. */
    public boolean shows(List<Trouble> present) {
        return clearedAt == null
                && troubles == present.size()
                && message.equals(Texts.storable(present.getLast().message()))
                && spans(present.getFirst().since(), Duration.ZERO)
                && spans(present.getLast().since(), Duration.ZERO);
    }

    /** Takes the troubles that there are now, oldest first. */
    public void show(List<Trouble> present) {
        Trouble latest = present.getLast();
        firstSince = Collections.min(List.of(firstSince, present.getFirst().since()));
        lastSince = Collections.max(List.of(lastSince, latest.since()));
        troubles = present.size();
        message = Objects.requireNonNull(Texts.storable(latest.message()));
        file = latest.file();
        run = latest.run();
        clearedAt = null;
    }

    public void clear(Instant now) {
        clearedAt = now;
    }

    public void close(Instant now) {
        clearedAt = Objects.requireNonNullElse(clearedAt, now);
        closed = true;
    }

    public void dismiss() {
        dismissed = true;
    }

    public boolean open() {
        return !closed && clearedAt == null && !dismissed;
    }

    public String project() {
        return project;
    }

    public Kind kind() {
        return kind;
    }

    public int troubles() {
        return troubles;
    }

    public String message() {
        return message;
    }

    public @Nullable Long file() {
        return file;
    }

    public @Nullable Long run() {
        return run;
    }

    public Instant openedAt() {
        return openedAt;
    }

    public @Nullable Instant clearedAt() {
        return clearedAt;
    }

    public boolean dismissed() {
        return dismissed;
    }
}
