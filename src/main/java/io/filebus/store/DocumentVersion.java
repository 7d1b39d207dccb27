package io.filebus.store;

import io.filebus.ledger.Numbered;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Table;
import java.time.Instant;

/** One saved version of a project, or of a connection without its secrets. Never changed. */
@Entity
@Table(name = "document_version")
public class DocumentVersion extends Numbered {
    /** The kinds of document. */
    public enum Kind {
        PROJECT,
        CONNECTION
    }

    @Enumerated(EnumType.STRING)
    private Kind kind;

    private String name;
    private int version;
    private String content;

    @Column(name = "saved_at")
    private Instant savedAt;

    @Column(name = "saved_by")
    private String savedBy;

    protected DocumentVersion() {}

    DocumentVersion(Kind kind, String name, int version, String content, Instant savedAt, String savedBy) {
        this.kind = kind;
        this.name = name;
        this.version = version;
        this.content = content;
        this.savedAt = savedAt;
        this.savedBy = savedBy;
    }

    public Kind kind() {
        return kind;
    }

    public String name() {
        return name;
    }

    public int version() {
        return version;
    }

    public String content() {
        return content;
    }

    public Instant savedAt() {
        return savedAt;
    }

    public String savedBy() {
        return savedBy;
    }
}
