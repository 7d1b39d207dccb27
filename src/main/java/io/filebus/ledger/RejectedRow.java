package io.filebus.ledger;

import io.filebus.bus.Reject;
import io.filebus.project.Documents;
import io.filebus.store.Store;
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

    /** The row's cells as a JSON object, with any corrections. */
    private String cells;

    /** The load that has replayed this row, after which it cannot be replayed again. */
    @Column(name = "replay_load")
    private @Nullable Long replayLoad;

    protected RejectedRow() {}

    public RejectedRow(Load load, Reject reject) {
        this.loadId = load.id();
        this.run = load.run();
        this.file = reject.file();
        this.line = reject.line();
        this.columnName = Store.storable(reject.column());
        this.raw = Objects.requireNonNull(Store.storable(reject.raw()));
        this.reason = Objects.requireNonNull(Store.storable(reject.reason()));
        this.cells = json(reject.row());
    }

    public Reject reject() {
        Map<String, String> row = new LinkedHashMap<>();
        Documents.parse(cells).asJsonObject().forEach((name, text) -> row.put(name, ((JsonString) text).getString()));
        return new Reject(file, line, columnName, raw, reason, row);
    }

    public void correct(Map<String, String> row) {
        cells = json(row);
    }

    public void replayedBy(long load) {
        replayLoad = load;
    }

    private static String json(Map<String, String> row) {
        var json = Documents.JSON.createObjectBuilder();
        row.forEach(json::add);
        return json.build().toString();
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
