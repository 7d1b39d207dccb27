package io.filebus.ledger;

import io.filebus.bus.Word;
import io.filebus.folder.Stamp;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far the after-read action has come for one file. */
@Embeddable
public class AfterReadStep {
    public enum Stage implements Word {
        NONE,
        PENDING,
        /** The file, or its original, is out of sight, and is deleted when the holding period is over. */
        HOLDING,
        DONE
    }

    /** The file that the sender wrote, where the archive is on another file system and has only a copy. */
    public record Original(String location, Stamp stamp) {
        /** From the two columns. */
        public static @Nullable Original of(@Nullable String location, @Nullable String stamp) {
            if (location == null || stamp == null) {
                return null;
            }
            List<Long> parts = Texts.split(stamp, Long::valueOf);
            return new Original(location, new Stamp(parts.get(0), parts.get(1), parts.get(2), parts.get(3)));
        }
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

    /** Whether the file changed before the action had ended, so that the change is its sender's. */
    @Column(name = "action_left_alone")
    private boolean leftAlone;

    private @Nullable String original;

    @Column(name = "original_stamp")
    private @Nullable String originalStamp;

    public void keep(Original kept) {
        Stamp stamp = kept.stamp();
        original = kept.location();
        originalStamp =
                Texts.join(List.of(stamp.size(), stamp.modifiedNanos(), stamp.changedNanos(), stamp.createdNanos()));
    }

    /** It is deleted, or another record has it. What is left to do is due at once. */
    public void forgetOriginal(Instant now) {
        original = null;
        originalStamp = null;
        if (stage == Stage.HOLDING) {
            reach(Stage.HOLDING, now, null);
        }
    }

    public @Nullable Original original() {
        return Original.of(original, originalStamp);
    }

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

    public void leaveAlone() {
        leftAlone = true;
    }

    public boolean leftAlone() {
        return leftAlone;
    }

    void moved() {
        leftAlone = false;
        destination = null;
        tries = 0;
    }

    /** The file is no longer there to be acted on. Its original may be. */
    void abandon() {
        destination = null;
        if (stage == Stage.PENDING || (stage == Stage.HOLDING && original == null)) {
            cancel();
        }
    }

    void cancel() {
        leftAlone = false;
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
