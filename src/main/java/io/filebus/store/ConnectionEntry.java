package io.filebus.store;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** A connection as it is now: the whole document, encrypted. */
@Entity
@Table(name = "connection_entry")
public class ConnectionEntry {
    @Id
    private String name;

    private int version;
    private String sealed;

    protected ConnectionEntry() {}

    ConnectionEntry(String name, int version, String sealed) {
        this.name = name;
        this.version = version;
        this.sealed = sealed;
    }

    public String name() {
        return name;
    }

    public int version() {
        return version;
    }

    public String sealed() {
        return sealed;
    }
}
