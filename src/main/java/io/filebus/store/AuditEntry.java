package io.filebus.store;

import io.filebus.ledger.Numbered;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.time.Instant;

/** Who changed or ran what, and when. */
@Entity
@Table(name = "audit_entry")
public class AuditEntry extends Numbered {
    @Column(name = "happened_at")
    private Instant at;

    private String actor;
    private String deed;
    private String subject;

    protected AuditEntry() {}

    public AuditEntry(Instant at, String actor, String deed, String subject) {
        this.at = at;
        this.actor = actor;
        this.deed = deed;
        this.subject = subject;
    }

    public Instant at() {
        return at;
    }

    public String actor() {
        return actor;
    }

    public String deed() {
        return deed;
    }

    public String subject() {
        return subject;
    }
}
