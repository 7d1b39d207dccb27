package io.filebus.ledger;

import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Word;
import io.filebus.database.LoadId;
import io.filebus.layout.Layout;
import io.filebus.project.Documents;
import io.soabase.recordbuilder.core.RecordBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.persistence.Column;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The reading of one file in a run, or of an input that is no file. */
@Entity
@Table(name = "file_load")
public class Load extends Numbered {
    /** The steps of a load. One that is discarded is deleted. */
    public enum State implements Word {
        /** Its blocks are unseen and its tables uncommitted. */
        STAGING,
        /** The first commit has been asked for, and only that database knows whether it happened. */
        COMMITTING,
        /** The same, but its run has been ended by a person. A later run asks that database. */
        ABANDONED,
        /** It can no longer be refused; some outputs may still be owed their rows. */
        PUBLISHING,
        LOADED,
        REFUSED,
        /** It was stopped for a person to decide. */
        HELD,
        WITHDRAWN;

        /** Every transition of a load. */
        boolean leadsTo(State next) {
            return switch (this) {
                case STAGING -> next == COMMITTING || next == PUBLISHING || next == REFUSED || next == HELD;
                case COMMITTING -> next == PUBLISHING || next == ABANDONED;
                case ABANDONED -> next == PUBLISHING;
                case PUBLISHING -> next == LOADED;
                case LOADED -> next == WITHDRAWN;
                case REFUSED, HELD, WITHDRAWN -> false;
            };
        }
    }

    /**
     * What reading came to, as far as publishing and people need it.
     *
     * @param connections the databases to commit, the deciding one first
     * @param columns the columns of each output, if any has blocks that wait to be published
     * @param counts the rows out of each operator
     * @param parameters the values that the load set
     * @param learned the layout for the project to keep
     * @param details absent from the loads of schema 1
     */
    @RecordBuilder
    public record Outcome(
            List<String> connections,
            Map<String, List<BusColumn>> columns,
            Map<String, Long> counts,
            Map<String, JsonValue> parameters,
            List<String> notes,
            @Nullable Layout layout,
            @Nullable Layout learned,
            @Nullable Details details)
            implements LoadOutcomeBuilder.With {
        public Details detailsInForce() {
            return details == null
                    ? new Details(Map.of(), List.of(), List.of(), List.of(), 0, null, null, null)
                    : details;
        }
    }

    /**
     * What an amendment has found, and what needs a person.
     *
     * @param extents which of the file's rows each output gets from an amendment
     * @param replayed the ids of the earlier rejects that now load
     * @param leftOut the headings that no column reads
     * @param dropped a sentence for each table that left rows out
     * @param lostRows how many rows of the earlier load are no longer accepted
     * @param rowDigest what tells the file if it is saved again with more rows, where its bytes would not
     * @param keptAsText the columns whose detected type gave way to a table's text column
     * @param targetTypes the columns that were read for a number column which a person had made, each with its type
     */
    @RecordBuilder
    public record Details(
            Map<String, String> extents,
            List<Long> replayed,
            List<String> leftOut,
            List<String> dropped,
            long lostRows,
            @Nullable String rowDigest,
            @Nullable List<String> keptAsText,
            @Nullable Map<String, ColumnType> targetTypes)
            implements LoadDetailsBuilder.With {}

    /** What is read: {@code binding} is a digest of all that decides the rows. */
    public record Subject(
            String operator,
            @Nullable Long file,
            String name,
            @Nullable String sha256,
            String binding) {}

    private String uid;

    @Column(name = "run_id")
    private long run;

    private String project;
    private String operator;

    @Column(name = "file_id")
    private @Nullable Long file;

    @Column(name = "file_name")
    private String name;

    private @Nullable String sha256;
    private String binding;
    private String parameters;

    @Column(name = "project_version")
    private int projectVersion;

    /** The loaded file that this load reads again, to add its corrected or new rows. */
    private @Nullable Long amends;

    /** The file whose rows this load takes the place of. */
    private @Nullable Long supersedes;

    @Enumerated(EnumType.STRING)
    private State state;

    private @Nullable String reason;

    /** The checkpoint: committed in the same transaction as the blocks that it counts. */
    @Column(name = "portions_staged")
    private int portionsStaged;

    @Embedded
    private Counts counts;

    @Column(name = "last_line")
    private long lastLine;

    private @Nullable String outcome;

    /** How far each output has been published. */
    private @Nullable String journal;

    @Column(name = "started_at")
    private Instant startedAt;

    @Column(name = "ended_at")
    private @Nullable Instant endedAt;

    protected Load() {}

    public Load(Run run, int projectVersion, Subject subject, JsonObject parameters, Instant now) {
        this.uid = UUID.randomUUID().toString();
        this.run = run.id();
        this.projectVersion = projectVersion;
        this.project = run.project();
        this.operator = subject.operator();
        this.file = subject.file();
        this.name = subject.name();
        this.sha256 = subject.sha256();
        this.binding = subject.binding();
        this.parameters = parameters.toString();
        this.state = State.STAGING;
        this.counts = Counts.NONE;
        this.startedAt = now;
    }

    public LoadId loadId() {
        return new LoadId(UUID.fromString(uid), project, name);
    }

    public void identify(String digest) {
        sha256 = digest;
    }

    public void supersede(long earlierFile) {
        supersedes = earlierFile;
    }

    public void amend(long earlierFile) {
        amends = earlierFile;
    }

    /** The values that it was read with, where another input of the same file has set some. */
    public void parameters(JsonObject values) {
        parameters = values.toString();
    }

    public void checkpoint(int portions, Counts soFar) {
        portionsStaged = portions;
        counts = soFar;
    }

    public void conclude(Counts total, long line, Outcome found) {
        counts = total;
        lastLine = line;
        outcome = Documents.writePlain(found);
    }

    public void become(State next) {
        if (!state.leadsTo(next)) {
            throw new IllegalStateException(
                    "Load " + id() + " is " + state.word() + ", and cannot become " + next.word());
        }
        state = next;
    }

    public void end(State last, @Nullable String why, Instant now) {
        become(last);
        reason = Texts.storable(why);
        endedAt = now;
    }

    public Optional<Outcome> outcome() {
        return Optional.ofNullable(outcome).map(json -> Documents.readPlain(json, Outcome.class));
    }

    public Optional<String> journal(String key) {
        return Optional.ofNullable(journalEntries().getJsonString(key)).map(JsonString::getString);
    }

    public void journal(String key, String entry) {
        journal = Documents.JSON
                .createObjectBuilder(journalEntries())
                .add(key, entry)
                .build()
                .toString();
    }

    private JsonObject journalEntries() {
        return journal == null
                ? JsonValue.EMPTY_JSON_OBJECT
                : Documents.parse(journal).asJsonObject();
    }

    public JsonObject parameters() {
        return Documents.parse(parameters).asJsonObject();
    }

    public long run() {
        return run;
    }

    public String project() {
        return project;
    }

    public String operator() {
        return operator;
    }

    public @Nullable Long file() {
        return file;
    }

    public String name() {
        return name;
    }

    public @Nullable String sha256() {
        return sha256;
    }

    public String binding() {
        return binding;
    }

    public @Nullable Long supersedes() {
        return supersedes;
    }

    public @Nullable Long amends() {
        return amends;
    }

    public int projectVersion() {
        return projectVersion;
    }

    public State state() {
        return state;
    }

    public @Nullable String reason() {
        return reason;
    }

    public int portionsStaged() {
        return portionsStaged;
    }

    public Counts counts() {
        return counts;
    }

    public long lastLine() {
        return lastLine;
    }

    public Instant startedAt() {
        return startedAt;
    }

    public @Nullable Instant endedAt() {
        return endedAt;
    }
}
