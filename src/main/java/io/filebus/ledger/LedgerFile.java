package io.filebus.ledger;

import io.filebus.bus.Word;
import io.filebus.folder.Stamp;
import io.filebus.store.Ledger;
import io.filebus.store.Store;
import jakarta.persistence.Column;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One file that a project has seen, and what became of it. A file that changes afterwards is another record. */
@Entity
@Table(name = "ledger_file")
public class LedgerFile extends Numbered {
    /** Where a file stands. */
    public enum State implements Word {
        WAITING,
        LOADING,
        LOADED,
        REFUSED,
        SKIPPED,
        HELD,
        WITHDRAWN;

        public boolean settled() {
            return this != WAITING && this != LOADING;
        }
    }

    /** What a person has asked for, against the usual rules. */
    public enum Waiver implements Word {
        NONE,
        /** Load it though it repeats an earlier file. */
        ANYWAY,
        /** Load the good rows, however many are bad. */
        GOOD_ROWS,
        /** Load only what follows the rows that an earlier load read. */
        NEW_ROWS
    }

    private String project;
    private String operator;

    /** The path under the operator's folder at which the file arrived. */
    private String name;

    /** Where the file is now, from the connection's folder; null once it is deleted or overwritten. */
    private @Nullable String location;

    /** Whether this is the record that a sweep of {@code location} should find. */
    private boolean present;

    /** Not for this operator at all. Such a record goes when the file does. */
    private boolean ignored;

    @Column(name = "size_bytes")
    private long size;

    @Column(name = "modified_nanos")
    private long modifiedNanos;

    @Column(name = "changed_nanos")
    private long changedNanos;

    @Column(name = "created_nanos")
    private long createdNanos;

    private @Nullable String sha256;

    @Enumerated(EnumType.STRING)
    private State state;

    private @Nullable String reason;

    @Column(name = "seen_at")
    private Instant seenAt;

    @Column(name = "stable_since")
    private Instant stableSince;

    @Column(name = "updated_at")
    private Instant updatedAt;

    /** Retention may have deleted this run, and the load. */
    @Column(name = "run_id")
    private @Nullable Long run;

    @Column(name = "load_id")
    private @Nullable Long loadId;

    @Column(name = "rows_loaded")
    private long rows;

    /** The last line that its load read. It is here too, since retention may delete the load. */
    @Column(name = "last_line")
    private long lastLine;

    private int tries;
    private int crashes;

    @Column(name = "retry_at")
    private @Nullable Instant retryAt;

    @Enumerated(EnumType.STRING)
    private Waiver waiver;

    /** For a file that grew, the record of its earlier load, and the last line that this read. */
    @Column(name = "grew_from")
    private @Nullable Long grewFrom;

    @Column(name = "after_line")
    private long afterLine;

    /** Refused under {@code strictOrder}, so that later files wait. */
    private boolean blocking;

    @Embedded
    private FileAction action;

    protected LedgerFile() {}

    public LedgerFile(Ledger.Feed feed, String name, String location, Stamp stamp, Instant now) {
        this.project = feed.project();
        this.operator = feed.operator();
        this.name = name;
        this.location = location;
        this.present = true;
        this.state = State.WAITING;
        this.waiver = Waiver.NONE;
        this.action = new FileAction();
        this.seenAt = now;
        this.stableSince = now;
        this.updatedAt = now;
        restamp(stamp);
    }

    public Ledger.Feed feed() {
        return new Ledger.Feed(project, operator);
    }

    public Stamp stamp() {
        return new Stamp(size, modifiedNanos, changedNanos, createdNanos);
    }

    /** For a file whose content is known to be the same. */
    public final void restamp(Stamp stamp) {
        size = stamp.size();
        modifiedNanos = stamp.modifiedNanos();
        changedNanos = stamp.changedNanos();
        createdNanos = stamp.createdNanos();
    }

    /** A waiting file has changed, and must settle anew. What a person asked for was meant for its old content. */
    public void changed(Stamp stamp, Instant now) {
        restamp(stamp);
        stableSince = now;
        sha256 = null;
        retryAt = null;
        crashes = 0;
        waiver = Waiver.NONE;
    }

    public void become(State newState, @Nullable String why, Instant now) {
        state = newState;
        reason = Store.storable(why);
        updatedAt = now;
        ignored = false;
        blocking = false;
        if (newState.settled()) {
            retryAt = null;
            waiver = Waiver.NONE;
        }
    }

    public void ignore(String why, Instant now) {
        become(State.SKIPPED, why, now);
        ignored = true;
    }

    /** The file is no longer at its location, or another has taken its place. */
    public void displace() {
        present = false;
        location = null;
        action.abandon();
    }

    /** Says whether the file's location is one that sweeps look at. */
    public void sweepable(boolean covered) {
        present = covered;
    }

    /** The file went away before it was read. */
    public void vanish(Instant now) {
        become(State.SKIPPED, "It was gone before it could be read.", now);
        displace();
    }

    /** The file changed after it was claimed. */
    public void unsettle(Stamp stamp, Instant now) {
        changed(stamp, now);
        become(State.WAITING, "It changed while it was being read, and must settle again.", now);
    }

    public void claim(long runId, Instant now) {
        become(State.LOADING, null, now);
        run = runId;
    }

    public void identify(Stamp stamp, @Nullable String digest) {
        restamp(stamp);
        sha256 = digest;
    }

    public void loaded(Load load, Instant now) {
        become(State.LOADED, null, now);
        loadId = load.id();
        rows = load.counts().accepted();
        lastLine = load.lastLine();
    }

    public void addRows(long more) {
        rows += more;
    }

    public void block() {
        blocking = true;
    }

    public void unblock() {
        blocking = false;
    }

    /** A fault that is not the file's: it waits for another try. */
    public void postpone(String why, Instant now, Instant until) {
        become(State.WAITING, why, now);
        tries++;
        retryAt = until;
    }

    public void countCrash() {
        crashes++;
    }

    public void grewFrom(LedgerFile earlier) {
        grewFrom = earlier.id();
        afterLine = earlier.lastLine();
    }

    /** A person wants it loaded now. */
    public void reopen(Waiver asked, Instant now) {
        become(State.WAITING, "Waiting for its run.", now);
        waiver = asked;
        tries = 0;
        crashes = 0;
        retryAt = now;
        action.cancel();
    }

    public void moved(String to, Stamp stamp) {
        restamp(stamp);
        location = to;
        action.moved();
    }

    public String project() {
        return project;
    }

    public String operator() {
        return operator;
    }

    public String name() {
        return name;
    }

    public @Nullable String location() {
        return location;
    }

    public boolean present() {
        return present;
    }

    public boolean ignored() {
        return ignored;
    }

    public @Nullable String sha256() {
        return sha256;
    }

    public State state() {
        return state;
    }

    public @Nullable String reason() {
        return reason;
    }

    public Instant seenAt() {
        return seenAt;
    }

    public Instant stableSince() {
        return stableSince;
    }

    public Instant updatedAt() {
        return updatedAt;
    }

    public @Nullable Long run() {
        return run;
    }

    public long rows() {
        return rows;
    }

    public long lastLine() {
        return lastLine;
    }

    public int tries() {
        return tries;
    }

    public int crashes() {
        return crashes;
    }

    public @Nullable Instant retryAt() {
        return retryAt;
    }

    public Waiver waiver() {
        return waiver;
    }

    public @Nullable Long grewFrom() {
        return grewFrom;
    }

    public long afterLine() {
        return afterLine;
    }

    public boolean blocking() {
        return blocking;
    }

    public FileAction action() {
        return action;
    }
}
