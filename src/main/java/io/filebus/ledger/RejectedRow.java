package io.filebus.ledger;

import io.filebus.bus.Reject;
import io.filebus.project.Documents;
import io.filebus.read.Correction;
import jakarta.json.JsonString;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A bad row of a load. */
@Entity
@Table(name = "rejected_row")
public class RejectedRow extends Numbered {
    private static final int OWN_BYTES = 800;

    @Column(name = "load_id")
    private long loadId;

    @Column(name = "run_id")
    private long run;

    @Column(name = "file_name")
    private String file;

    @Column(name = "line_number")
    private long line;

    @Column(name = "column_name")
    private @Nullable String columnName;

    @Column(name = "raw_text")
    private String raw;

    private String reason;

    /** Its place among the records of its file. Schema 1 did not keep it. */
    @Column(name = "record_number")
    private long record;

    /** The row's cells as a JSON object. */
    private String cells;

    /** Whether an operator or an output rejected it, so that its cells are in the plain spelling and not the file's. */
    private boolean typed;

    /** The cells that a person has changed. */
    private @Nullable String corrections;

    @Column(name = "given_up")
    private boolean givenUp;

    /** The load that has replayed this row, after which it cannot be replayed again. */
    @Column(name = "replay_load")
    private @Nullable Long replayLoad;

    protected RejectedRow() {}

    public RejectedRow(Load load, Reject reject) {
        this.typed = reject.typed();
        this.record = reject.record();
        this.loadId = load.id();
        this.run = load.run();
        this.file = reject.file();
        this.line = reject.line();
        this.columnName = Texts.storable(reject.column());
        this.raw = Objects.requireNonNull(Texts.storable(reject.raw()));
        this.reason = Objects.requireNonNull(Texts.storable(reject.reason()));
        this.cells = json(reject.row());
    }

    /** With its corrections. */
    public Reject reject() {
        Map<String, String> row = map(cells);
        row.putAll(correction().cells());
        return new Reject(file, line, columnName, raw, reason, row, record, typed);
    }

    public Correction correction() {
        return new Correction(corrections == null ? Map.of() : map(corrections), typed);
    }

    /** Keeps those of the cells that differ from what was read, or that have been corrected before. */
    public void correct(Map<String, String> changes) {
        Map<String, String> read = map(cells);
        Map<String, String> changed = new LinkedHashMap<>(correction().cells());
        changes.forEach((column, text) -> {
            if (changed.containsKey(column) || !text.equals(read.getOrDefault(column, ""))) {
                changed.put(column, text);
            }
        });
        corrections = json(changed);
    }

    public void replayedBy(long load) {
        replayLoad = load;
    }

    /** It has loaded as it stands in the file, since a table or a rule no longer refuses it. */
    public void acceptedBy(long load) {
        corrections = null;
        replayLoad = load;
    }

    /** Whether a load has laid its corrections over the file. */
    public boolean corrected() {
        return replayLoad != null && corrections != null;
    }

    public void giveUp() {
        givenUp = true;
    }

    public boolean open() {
        return replayLoad == null && !givenUp;
    }

    private static Map<String, String> map(String json) {
        Map<String, String> row = new LinkedHashMap<>();
        Documents.parse(json).asJsonObject().forEach((name, text) -> row.put(name, ((JsonString) text).getString()));
        return row;
    }

    private static String json(Map<String, String> row) {
        var json = Documents.JSON.createObjectBuilder();
        row.forEach(json::add);
        return json.build().toString();
    }

    /** Roughly the memory that it holds. */
    public long bytes() {
        return OWN_BYTES + (long) Character.BYTES * (raw.length() + cells.length());
    }

    public long record() {
        return record;
    }

    public long loadId() {
        return loadId;
    }

    public long run() {
        return run;
    }

    public @Nullable Long replayLoad() {
        return replayLoad;
    }
}
