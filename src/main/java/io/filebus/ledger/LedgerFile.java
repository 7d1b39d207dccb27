package io.filebus.ledger;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Word;
import io.filebus.detect.Ending;
import io.filebus.fault.Backoff;
import io.filebus.folder.Fingerprint;
import io.filebus.folder.Stamp;
import io.filebus.project.Documents;
import jakarta.persistence.Column;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Table;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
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

    private static final Set<State> ALL = EnumSet.allOf(State.class);
    private static final Set<State> OPEN = Set.of(State.WAITING, State.LOADING);

    private static final Set<State> OPEN_OR_REFUSED = Set.of(State.WAITING, State.LOADING, State.REFUSED);
    private static final Set<State> UNLOADED = Set.of(State.WAITING, State.LOADING, State.REFUSED, State.HELD);
    private static final Set<State> NOT_LOADED = EnumSet.complementOf(EnumSet.of(State.LOADING, State.LOADED));

    private String project;
    private String operator;

    /** The path under the operator's folder at which the file arrived. */
    private String name;

    /** Where the file is now, from the connection's folder; null once it is deleted or overwritten. */
    private @Nullable String location;

    /** Whether this is the record that a scan of {@code location} should find. */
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

    /** How many of the last bytes were zero when it was read. */
    @Column(name = "zero_bytes")
    private long zeros;

    /** From its load's outcome, which retention may delete. */
    @Column(name = "row_digest")
    private @Nullable String rowDigest;

    /** Likewise, as a JSON array or an empty text. Null if its values were not checked against their detected types. */
    @Column(name = "kept_as_text")
    private @Nullable String keptAsText;

    /** A {@link TargetTypes} as JSON, or null for none. */
    @Column(name = "target_types")
    private @Nullable String targetTypes;

    /** Null until somebody has looked at its end. */
    @Enumerated(EnumType.STRING)
    private @Nullable Ending ending;

    @Enumerated(EnumType.STRING)
    private State state;

    @Enumerated(EnumType.STRING)
    private @Nullable FileCause cause;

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

    @Column(name = "waiver")
    private String waivers = "";

    /** The loaded record that this file is a longer version of. */
    @Column(name = "grew_from")
    private @Nullable Long grewFrom;

    /** Whether it is known that the shorter file was not finished: it was cut off, or its writer still had it when it was archived. */
    @Column(name = "follows_pause")
    private boolean followsPause;

    /** The file's time when a run first took it, which editing or moving it later does not change. */
    @Column(name = "order_nanos")
    private @Nullable Long orderNanos;

    private String unit = "";

    /** Refused under {@code strictOrder}, and perhaps to be read again, so that later files wait. */
    private boolean blocking;

    @Embedded
    private AfterReadStep action;

    protected LedgerFile() {}

    public LedgerFile(Feed feed, String name, String location, Stamp stamp, Instant now) {
        this.project = feed.project();
        this.operator = feed.operator();
        this.name = name;
        this.location = location;
        this.present = true;
        this.state = State.WAITING;

        this.action = new AfterReadStep();
        this.seenAt = now;
        this.stableSince = now;
        this.updatedAt = now;
        restamp(stamp);
    }

    public Feed feed() {
        return new Feed(project, operator);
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

    /** The only way to another state. An event that cannot happen in the present one is an IllegalStateException. */
    public void apply(FileEvent event, Instant now) {
        switch (event) {
            case FileEvent.Waits waits -> move(event, OPEN, State.WAITING, null, waits.reason(), now);
            case FileEvent.Changed changed -> {
                move(event, ignored ? ALL : OPEN, State.WAITING, null, changed.reason(), now);
                restamp(changed.stamp());
                stableSince = now;
                sha256 = null;
                ending = null;
                crashes = 0;
                // What a person asked for was meant for its old content. No scan finds a file that is not present.
                waive(Set.of());
                retryAt = present ? null : now.plus(Backoff.after(1));
                orderNanos = present ? null : orderNanos;
                grewFrom = present ? null : grewFrom;
                followsPause &= !present;
            }
            case FileEvent.Grew grew -> {
                waitAgain(event, OPEN_OR_REFUSED, grew.reason(), grew.readAt(), now);
                restamp(grew.stamp());
                stableSince = now;
                sha256 = null;
                ending = null;
            }
            case FileEvent.Reopened reopened ->
                waitAgain(event, Set.of(State.REFUSED, State.HELD, State.WITHDRAWN), reopened.reason(), now, now);
            case FileEvent.Ignored not -> {
                move(event, ignored ? ALL : OPEN, State.SKIPPED, null, not.reason(), now);
                ignored = true;
            }
            case FileEvent.Vanished gone -> {
                move(
                        event,
                        ignored ? ALL : OPEN,
                        State.SKIPPED,
                        FileCause.GONE,
                        "It was gone before it could be read.",
                        now);
                displace();
            }
            case FileEvent.Requested requested -> {
                move(event, NOT_LOADED, State.WAITING, null, "Waiting for its run.", now);
                orderNanos = orderNanos == null && run != null ? Long.valueOf(modifiedNanos) : orderNanos;
                stableSince = stamp().resembles(requested.stamp()) ? stableSince : now;
                followsPause &= stamp().resembles(requested.stamp());
                restamp(requested.stamp());
                waive(requested.waivers());
                tries = 0;
                crashes = 0;
                retryAt = now;
                action.cancel();
            }
            case FileEvent.Claimed claimed -> {
                move(event, Set.of(State.WAITING), State.LOADING, null, null, now);
                run = claimed.run();
                orderNanos = orderNanos == null ? Long.valueOf(nanos(claimed.orderTime())) : orderNanos;
                unit = claimed.unit().size() == 1 ? "" : Texts.join(claimed.unit());
            }
            case FileEvent.Postponed postponed -> {
                move(event, OPEN, State.WAITING, null, postponed.reason(), now);
                retryAt = now.plus(Backoff.after(++tries));
            }
            case FileEvent.Skipped skipped -> {
                move(event, UNLOADED, State.SKIPPED, skipped.cause(), skipped.reason(), now);
                waive(Set.of());
            }
            case FileEvent.Held held -> {
                move(event, OPEN, State.HELD, held.cause(), held.reason(), now);
                keepOnly(held.cause() == FileCause.CANCELLED ? Set.of() : Set.of(Waiver.GOOD_ROWS, Waiver.REPEAT));
            }
            case FileEvent.Refused refused -> {
                move(event, Set.of(State.LOADING), State.REFUSED, null, refused.reason(), now);
                blocking = refused.blocking();
                keepOnly(Set.of(Waiver.ANYWAY, Waiver.BESIDE, Waiver.REPEAT));
            }
            case FileEvent.Loaded loaded -> {
                move(event, Set.of(State.LOADING), State.LOADED, null, null, now);

                keepOnly(Set.of(Waiver.REPEAT));
                sha256 = loaded.load().sha256();
                loadId = loaded.load().id();
                rows = loaded.rows();
                rowDigest = loaded.details().rowDigest();
                List<String> names = loaded.details().keptAsText();
                keptAsText = names == null ? null : names.isEmpty() ? "" : Documents.writePlain(names);
                Map<String, ColumnType> types = loaded.details().targetTypes();
                targetTypes = types == null ? null : Documents.writePlain(new TargetTypes(types));
                lastLine = loaded.load().lastLine();
            }
            case FileEvent.Amended amended -> {
                move(event, Set.of(State.LOADED), State.LOADED, null, null, now);
                rows += amended.rows();
            }
            case FileEvent.LeftIncomplete incomplete -> {
                move(event, Set.of(State.LOADED), State.LOADED, null, incomplete.reason(), now);
                action.abandon();
            }
            case FileEvent.Withdrawn withdrawn ->
                move(event, Set.of(State.LOADED), State.WITHDRAWN, withdrawn.cause(), withdrawn.reason(), now);
        }
    }

    private void move(
            FileEvent event, Set<State> from, State to, @Nullable FileCause why, @Nullable String text, Instant now) {
        if (!from.contains(state)) {
            throw new IllegalStateException(
                    "File " + id() + " is " + state.word() + ", so this cannot happen: " + event);
        }
        state = to;
        cause = why;
        reason = Texts.storable(text);
        updatedAt = now;
        ignored = false;
        blocking = false;
        retryAt = to.settled() ? null : retryAt;
    }

    /** Files that waited behind it go on waiting, since it may be refused again. */
    private void waitAgain(FileEvent event, Set<State> from, String why, Instant readAt, Instant now) {
        boolean blocked = blocking;
        move(event, from, State.WAITING, FileCause.GREW, why, now);
        blocking = blocked;
        tries = 0;
        crashes = 0;
        keepOnly(Set.of(Waiver.REPEAT));
        retryAt = readAt;
        action.cancel();
    }

    private void waive(Set<Waiver> set) {
        waivers = Texts.join(new TreeSet<>(set));
    }

    /** What a person agreed to still holds when the file needs a second decision. */
    private void keepOnly(Set<Waiver> kept) {
        waive(waivers().stream().filter(kept::contains).collect(Collectors.toSet()));
    }

    private static long nanos(Instant time) {
        return ChronoUnit.NANOS.between(Instant.EPOCH, time);
    }

    /** The file is no longer at its location, or another has taken its place. */
    public void displace() {
        present = false;
        location = null;
        action.abandon();
    }

    /** Says whether the file's location is one that scans look at. */
    public void inScannedFolder(boolean covered) {
        present = covered;
    }

    public void identify(Stamp stamp, @Nullable String digest) {
        restamp(stamp);
        sha256 = digest;
    }

    public void identify(Stamp stamp, Fingerprint content) {
        identify(stamp, content.sha256());
        zeros = content.zeros();
    }

    public void endsInZeros(long count) {
        zeros = count;
    }

    public void endsWith(@Nullable Ending found) {
        ending = found;
    }

    public void countCrash() {
        crashes++;
    }

    /** It keeps the place of the earlier file in the feed's order, and counts as seen after it. */
    public void grewFrom(LedgerFile earlier) {
        grewFrom = earlier.id();
        seenAt = seenAt.isAfter(earlier.seenAt) ? seenAt : earlier.seenAt.plusMillis(1);
        orderNanos = Objects.requireNonNullElse(earlier.orderNanos, earlier.modifiedNanos);
    }

    /** It is a file of its own from now on, and has none of the shorter one's corrections. */
    public void standAlone() {
        grewFrom = null;
        followsPause = false;
    }

    public void markPause() {
        followsPause = true;
    }

    public boolean followsPause() {
        return followsPause;
    }

    /** A file that supersedes another never comes before it in the feed's order. */
    public void orderAfter(Instant time) {
        orderNanos = Math.max(Objects.requireNonNullElse(orderNanos, modifiedNanos), nanos(time));
    }

    /** The inputs of a file must agree on which of two files of one name came later. */
    public void seenWith(LedgerFile other) {
        seenAt = seenAt.isBefore(other.seenAt) ? seenAt : other.seenAt;
    }

    /** It is the same file with other content, so it came before all that came after that one. */
    public void seenJustAfter(LedgerFile earlier) {
        seenAt = earlier.seenAt.plusMillis(1);
    }

    public void uniteWith(List<Long> records) {
        unit = Texts.join(records);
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

    public @Nullable String rowDigest() {
        return rowDigest;
    }

    /** It gives the same rows again only with these columns as text. */
    public List<String> keptAsText() {
        return keptAsText == null || keptAsText.isEmpty()
                ? List.of()
                : List.of(Documents.readPlain(keptAsText, String[].class));
    }

    /** The stored form of {@link #targetTypes}. */
    public record TargetTypes(Map<String, ColumnType> columns) {}

    /** It gives the same rows again only with these columns read for a table's number columns. */
    public Map<String, ColumnType> targetTypes() {
        return targetTypes == null
                ? Map.of()
                : Documents.readPlain(targetTypes, TargetTypes.class).columns();
    }

    /** The lines that were loaded without a check against their detected types. */
    public long uncheckedLines() {
        return keptAsText == null ? lastLine : 0;
    }

    public long zeros() {
        return zeros;
    }

    /** Empty unless its digest is known. */
    public Optional<Fingerprint> fingerprint() {
        return Optional.ofNullable(sha256).map(digest -> new Fingerprint(size, zeros, digest));
    }

    public @Nullable Ending ending() {
        return ending;
    }

    public boolean hasOutcome() {
        return state.settled() && !ignored;
    }

    /** Whether outputs may have something of it, so that a longer version must amend it. */
    public boolean isLoadedWithRecords() {
        return state == State.LOADED && (lastLine > 0 || rows > 0 || grewFrom != null);
    }

    /** Whether it waits because its writer has completed it in the archive. */
    public boolean waitsAfterGrowth() {
        return state == State.WAITING && cause == FileCause.GREW;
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

    public Set<Waiver> waivers() {
        return Set.copyOf(Texts.split(waivers, Waiver::valueOf));
    }

    public boolean waives(Waiver waiver) {
        return waivers().contains(waiver);
    }

    /** Null unless it has its state for one of these causes. */
    public @Nullable FileCause cause() {
        return cause;
    }

    /** Empty until a run has taken it. */
    public Optional<Instant> orderTime() {
        return Optional.ofNullable(orderNanos).map(Instant.EPOCH::plusNanos);
    }

    /** The records of all the project's inputs that read the file together, in the order of their flows. */
    public List<Long> unit() {
        return unit.isEmpty() ? List.of(id()) : Texts.split(unit, Long::valueOf);
    }

    /** The load that read it, or null if none has committed. */
    public @Nullable Long loadId() {
        return loadId;
    }

    public @Nullable Long grewFrom() {
        return grewFrom;
    }

    /** Whether it was refused, though a person may have given it up since. Such a file is kept, and never deleted. */
    public boolean failed() {
        return state == State.REFUSED || cause == FileCause.DISMISSED;
    }

    public boolean blocking() {
        return blocking;
    }

    public AfterReadStep action() {
        return action;
    }
}
