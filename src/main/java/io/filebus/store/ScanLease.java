package io.filebus.store;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

/** Which node scans the folder of a file trigger, and until when. */
@Entity
@Table(name = "scan_lease")
public class ScanLease {
    @Id
    private String name;

    private String node;

    @Column(name = "ends_at")
    private Instant endsAt;

    protected ScanLease() {}

    ScanLease(String name, String node, Instant endsAt) {
        this.name = name;
        this.node = node;
        this.endsAt = endsAt;
    }

    String name() {
        return name;
    }

    boolean heldBy(String holder, Instant now) {
        return node.equals(holder) && !endedBy(now);
    }

    boolean endedBy(Instant now) {
        return !endsAt.isAfter(now);
    }
}
