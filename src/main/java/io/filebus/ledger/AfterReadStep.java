package io.filebus.ledger;

import io.filebus.bus.Word;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How far the after-read action has come for one file. */
@Embeddable
public class AfterReadStep {
    public enum Stage implements Word {
        NONE,
        PENDING,
        /** Out of sight, and deleted when the holding period is over. */
        HOLDING,
        DONE
    }

    @Enumerated(EnumType.STRING)
    @Column(name = "action_state")
    private Stage stage = Stage.NONE;

    /** When it is next tried, or when it was done. */
    @Column(name = "action_at")
    private @Nullable Instant at;

    @Column(name = "action_tries")
    private int tries;

    @Column(name = "action_note")
    private @Nullable String note;

    /** Recorded before a move, so that the file is known at either place after a crash. */
    private @Nullable String destination;

    public void reach(Stage next, Instant time, @Nullable String why) {
        stage = next;
        at = time;
        note = Texts.storable(why);
    }

    /** If the action is due, puts it off until the given time and says so. */
    public boolean claim(Instant now, Instant until) {
        boolean due = (stage == Stage.PENDING || stage == Stage.HOLDING) && at != null && !at.isAfter(now);
        at = due ? until : at;
        return due;
    }

    /** Counts a try that failed, and returns how many have. */
    public int fail() {
        return ++tries;
    }

    public void planMove(String to) {
        destination = to;
    }

    void moved() {
        destination = null;
        tries = 0;
    }

    /** The file is no longer there to be acted on. */
    void abandon() {
        destination = null;
        if (stage == Stage.PENDING || stage == Stage.HOLDING) {
            cancel();
        }
    }

    void cancel() {
        stage = Stage.NONE;
        at = null;
        tries = 0;
        note = null;
    }

    public Stage stage() {
        return stage;
    }

    public @Nullable String note() {
        return note;
    }

    public @Nullable String destination() {
        return destination;
    }
}
