package io.filebus.ledger;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Objects;

/** Something about a loaded file that needs a person. It is deleted when it is fixed or dismissed. */
@Entity
@Table(name = "file_warning")
public class FileWarning extends Numbered {
    /** What it is about. */
    public enum Kind {
        /** Bad rows that are neither corrected nor given up. */
        REJECTS,
        /** Columns that the sender has added, and that no column of the layout reads. */
        COLUMNS,
        /** Rows that a table left out. */
        DROPPED,
        /** Rows that an abandoned run has not given to every output. The load keeps them for as long as this stays. */
        INCOMPLETE,
        /** Rows that an abandoned withdrawal may have taken from some tables. */
        HALF_WITHDRAWN
    }

    private String project;

    @Column(name = "file_id")
    private long file;

    @Column(name = "run_id")
    private long run;

    @Enumerated(EnumType.STRING)
    private Kind kind;

    private String message;
    private Instant since;

    protected FileWarning() {}

    public FileWarning(Load load, Kind kind, String message, Instant since) {
        this.project = load.project();
        this.file = Objects.requireNonNull(load.file());
        this.run = load.run();
        this.kind = kind;
        this.message = Objects.requireNonNull(Texts.storable(load.name() + ": " + message));
        this.since = since;
    }

    public String project() {
        return project;
    }

    public long file() {
        return file;
    }

    public long run() {
        return run;
    }

    public Kind kind() {
        return kind;
    }

    public String message() {
        return message;
    }

    public Instant since() {
        return since;
    }
}
