package io.filebus.store;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

/** A node's last sign of life. It is for people to look at: no lease or schedule depends on it. */
@Entity
@Table(name = "node_entry")
public class NodeEntry {
    @Id
    private String id;

    private String address;
    private String version;

    @Column(name = "started_at")
    private Instant startedAt;

    @Column(name = "seen_at")
    private Instant seenAt;

    /** Set by the launcher, which outlasts the application. */
    private boolean stopped;

    protected NodeEntry() {}

    public NodeEntry(String id, String address, String version, Instant now) {
        this.id = id;
        this.address = address;
        this.version = version;
        this.startedAt = now;
        this.seenAt = now;
    }

    public void beat(Instant now) {
        seenAt = now;
    }

    public String id() {
        return id;
    }

    public String address() {
        return address;
    }

    public String version() {
        return version;
    }

    public Instant startedAt() {
        return startedAt;
    }

    public Instant seenAt() {
        return seenAt;
    }

    public boolean stopped() {
        return stopped;
    }
}
