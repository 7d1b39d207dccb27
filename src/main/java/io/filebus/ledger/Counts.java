package io.filebus.ledger;

import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;

/** How many rows were read: each was either accepted or rejected. */
@Embeddable
public class Counts {
    public static final Counts NONE = new Counts(0, 0);

    @Column(name = "rows_read")
    private long read;

    @Column(name = "rows_accepted")
    private long accepted;

    @Column(name = "rows_rejected")
    private long rejected;

    protected Counts() {}

    public Counts(long accepted, long rejected) {
        this.read = accepted + rejected;
        this.accepted = accepted;
        this.rejected = rejected;
    }

    public Counts plus(long moreAccepted, long moreRejected) {
        return new Counts(accepted + moreAccepted, rejected + moreRejected);
    }

    public long read() {
        return read;
    }

    public long accepted() {
        return accepted;
    }

    public long rejected() {
        return rejected;
    }
}
