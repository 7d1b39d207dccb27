package io.filebus.ledger;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

/** A project's current version, and the row that is locked to change its runs and its ledger. */
@Entity
@Table(name = "project_entry")
public class ProjectEntry {
    @Id
    private String name;

    private int version;
    private boolean deleted;

    /** A project has one run at a time, which is what keeps its files in order. */
    @Column(name = "active_run")
    private @Nullable Long activeRun;

    protected ProjectEntry() {}

    public ProjectEntry(String name) {
        this.name = name;
    }

    public void advanceTo(int newVersion) {
        version = newVersion;
        deleted = false;
    }

    public void delete() {
        deleted = true;
    }

    /** Gives the project's turn to the run, unless another has it. */
    public boolean admit(long run) {
        if (activeRun == null) {
            activeRun = run;
        }
        return activeRun == run;
    }

    public void release(long run) {
        if (activeRun != null && activeRun == run) {
            activeRun = null;
        }
    }

    public String name() {
        return name;
    }

    public int version() {
        return version;
    }

    public boolean deleted() {
        return deleted;
    }
}
