package io.filebus.ledger;

import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.SequenceGenerator;

/** An entity whose id is drawn ahead of time, so that many can be inserted in one batch. */
@MappedSuperclass
public abstract class Numbered {
    @Id
    @SequenceGenerator(name = "rows", sequenceName = "row_ids", initialValue = 500, allocationSize = 500)
    @GeneratedValue(strategy = GenerationType.SEQUENCE, generator = "rows")
    private long id;

    public long id() {
        return id;
    }
}
