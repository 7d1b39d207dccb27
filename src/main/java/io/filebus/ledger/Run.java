package io.filebus.ledger;

import io.filebus.bus.Word;
import io.filebus.folder.Stamp;
import io.filebus.project.Documents;
import io.filebus.project.Project;
import jakarta.json.JsonObject;
import jakarta.persistence.Column;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One execution of a project, and the lease on it. */
@Entity
@Table(name = "run")
public class Run {
    /** Where a run stands. */
    public enum Status implements Word {
        QUEUED,
        RUNNING,
        SUCCEEDED,
        FAILED,
        CANCELLED,
        WITHDRAWN;

        public boolean ended() {
            return this != QUEUED && this != RUNNING;
        }
    }

    /** What a run does. */
    public enum Kind implements Word {
        /** Runs the project, on the files of its subject if it has one. */
        LOAD,
        /** Loads the corrected rejects of its subject. */
        REPLAY,
        /** Takes back the rows of the files of its subject. */
        WITHDRAW
    }

    /** What started a run. */
    public enum Cause implements Word {
        MANUAL,
        FILE,
        CRON,
        QUEUE,
        POSTGRES,
        RETRY,
        /** A file did not load once its writer had completed it, so its first part is withdrawn. */
        COMPLETION
    }

    /** What is asked for: {@code startedBy} is a user's name or a trigger's key, and {@code subject} holds ids. */
    public record Request(Kind kind, Cause cause, String startedBy, List<Long> subject, Wishes wishes) {
        public Request(Kind kind, Cause cause, String startedBy, List<Long> subject) {
            this(kind, cause, startedBy, subject, Wishes.NONE);
        }
    }

    /**
     * What a person has asked for. No file's record changes for it until the run begins.
     *
     * @param action what to do with the file in the subject
     * @param stamp the file as it was when the person asked
     * @param partial whether a withdrawal may leave rows behind
     * @param files the files that were handed in, by input
     */
    public record Wishes(@Nullable Action action, @Nullable Stamp stamp, boolean partial, Map<String, HandedIn> files) {
        public static final Wishes NONE = new Wishes(null, null, false, Map.of());
    }

    /** A file that an input's path parameter names. {@code name} is what the ledger calls it, if not its location. */
    public record HandedIn(@Nullable String name, boolean anyway) {}

    @Id
    @SequenceGenerator(name = "runs", sequenceName = "run_ids", allocationSize = 1)
    @GeneratedValue(strategy = GenerationType.SEQUENCE, generator = "runs")
    private long id;

    private String project;

    @Column(name = "project_version")
    private int projectVersion;

    @Enumerated(EnumType.STRING)
    private Kind kind;

    @Enumerated(EnumType.STRING)
    private Cause cause;

    @Column(name = "started_by")
    private String startedBy;

    private String subject;

    @Column(name = "request")
    private @Nullable String wishes;

    @Enumerated(EnumType.STRING)
    private Status status;

    private @Nullable String error;

    /** The first thing that failed, such as a refused file. The run goes on with its other files. */
    private @Nullable String failure;

    private int failures;

    /** Whether defaults and kept values have been added to the parameters that were given. */
    private boolean bound;

    @Column(name = "start_parameters")
    private String startParameters;

    /** The values as they are now, and at the end those that the run ended with. */
    private String parameters;

    /** How many of the project's flows are done, so that a takeover does not repeat them. */
    private int flow;

    /** Whether the current flow has chosen its files. */
    private boolean claimed;

    private int files;

    @Embedded
    private Counts counts;

    private double progress;

    @Column(name = "created_at")
    private Instant createdAt;

    @Column(name = "started_at")
    private @Nullable Instant startedAt;

    @Column(name = "ended_at")
    private @Nullable Instant endedAt;

    private @Nullable String node;

    /** Raised each time the lease is taken. A worker with an older epoch can change nothing. */
    private long epoch;

    /** When a running run's lease ends, or when a queued run is next announced to the workers. */
    @Column(name = "due_at")
    private @Nullable Instant dueAt;

    @Column(name = "cancel_requested")
    private boolean cancelRequested;

    /** What it stands still for, such as "the database erp". */
    @Column(name = "waits_for")
    private @Nullable String waitsFor;

    @Column(name = "waiting_since")
    private @Nullable Instant waitingSince;

    protected Run() {}

    public Run(Saved<Project> project, Request request, JsonObject parameters, Instant now) {
        this.project = project.name();
        this.projectVersion = project.version();
        this.kind = request.kind();
        this.cause = request.cause();
        this.startedBy = request.startedBy();
        this.subject = Texts.join(request.subject());
        this.wishes = request.wishes().equals(Wishes.NONE) ? null : Documents.writePlain(request.wishes());
        this.status = Status.QUEUED;
        this.startParameters = parameters.toString();
        this.parameters = startParameters;
        this.counts = Counts.NONE;
        this.createdAt = now;
    }

    public void lease(String holder, Instant now, Instant until) {
        status = Status.RUNNING;
        node = holder;
        epoch++;
        dueAt = until;
        goesOn();
        if (startedAt == null) {
            startedAt = now;
        }
    }

    public void dueAt(Instant time) {
        dueAt = time;
    }

    /** Gives the lease up before the end. The run is taken again at the given time. */
    public void handBack(Instant time) {
        status = Status.QUEUED;
        dueAt = time;
        goesOn();
    }

    /** A wait that is noted already keeps its start, also if it is now for something else. */
    public void waits(String what, Instant since) {
        waitsFor = what;
        waitingSince = waitingSince == null ? since : waitingSince;
    }

    public final void goesOn() {
        waitsFor = null;
        waitingSince = null;
    }

    public void markClaimed() {
        claimed = true;
    }

    public void endFlow() {
        flow++;
        claimed = false;
    }

    public void parameters(JsonObject values) {
        parameters = values.toString();
    }

    public void report(int fileCount, Counts rowCounts, double fraction) {
        files = fileCount;
        counts = rowCounts;
        progress = fraction;
    }

    public void error(@Nullable String message) {
        error = Texts.storable(message);
    }

    public void fail(String message) {
        if (failures++ == 0) {
            failure = Texts.storable(message);
        }
    }

    /** What has failed so far, or null if nothing has. */
    public @Nullable String failure() {
        return failures > 1 ? failure + " (" + (failures - 1) + " more failed too.)" : failure;
    }

    public void bind(JsonObject values) {
        bound = true;
        startParameters = values.toString();
    }

    public boolean bound() {
        return bound;
    }

    public void requestCancel() {
        cancelRequested = true;
    }

    public void end(Status outcome, Instant now) {
        status = outcome;
        endedAt = now;
        dueAt = null;
        goesOn();
    }

    public void markWithdrawn() {
        status = Status.WITHDRAWN;
    }

    public List<Long> subject() {
        return Texts.split(subject, Long::valueOf);
    }

    public Wishes wishes() {
        return wishes == null ? Wishes.NONE : Documents.readPlain(wishes, Wishes.class);
    }

    public JsonObject startParameters() {
        return Documents.parse(startParameters).asJsonObject();
    }

    public JsonObject parameters() {
        return Documents.parse(parameters).asJsonObject();
    }

    public long id() {
        return id;
    }

    public String project() {
        return project;
    }

    public int projectVersion() {
        return projectVersion;
    }

    public Kind kind() {
        return kind;
    }

    public Cause cause() {
        return cause;
    }

    public String startedBy() {
        return startedBy;
    }

    public Status status() {
        return status;
    }

    public @Nullable String error() {
        return error;
    }

    public int flow() {
        return flow;
    }

    public boolean claimed() {
        return claimed;
    }

    public int files() {
        return files;
    }

    public Counts counts() {
        return counts;
    }

    public double progress() {
        return progress;
    }

    public Instant createdAt() {
        return createdAt;
    }

    public @Nullable Instant startedAt() {
        return startedAt;
    }

    public @Nullable Instant endedAt() {
        return endedAt;
    }

    public @Nullable String node() {
        return node;
    }

    public long epoch() {
        return epoch;
    }

    public @Nullable Instant dueAt() {
        return dueAt;
    }

    public boolean cancelRequested() {
        return cancelRequested;
    }

    public @Nullable String waitsFor() {
        return waitsFor;
    }

    public @Nullable Instant waitingSince() {
        return waitingSince;
    }
}
