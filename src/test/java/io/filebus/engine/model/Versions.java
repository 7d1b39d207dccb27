package io.filebus.engine.model;

import io.filebus.ledger.ProjectEntry;
import io.filebus.ledger.ProjectRecords;
import io.filebus.ledger.Saved;
import io.filebus.project.Documents;
import io.filebus.project.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The versions of a history's one project, as the oracle has them and as the engine has. */
final class Versions implements ProjectRecords {
    static final String PROJECT = "feed";

    private final Disk disk;
    private final List<Design> designs = new ArrayList<>();
    private final List<Saved<Project>> saved = new ArrayList<>();
    private List<Saved<Project>> current = List.of();

    Versions(Disk disk) {
        this.disk = disk;
    }

    /** No power cut undoes it. */
    void save(Design design) {
        save(design, design.json());
    }

    /** With a document that has keys which a design cannot express. */
    void save(Design design, String document) {
        designs.add(design);
        saved.add(new Saved<>(PROJECT, designs.size(), Documents.read(document, Project.class)));
        current = List.of(saved.getLast());
        var transaction = new StoreTransaction(disk);
        ProjectEntry entry = transaction.find(ProjectEntry.class, 0).orElseGet(() -> new ProjectEntry(PROJECT));
        entry.advanceTo(designs.size());
        transaction.add(entry);
        transaction.commit();
        disk.force();
    }

    /** Oldest first. */
    List<Design> designs() {
        return designs;
    }

    Design design(int version) {
        return designs.get(version - 1);
    }

    Saved<Project> latest() {
        return saved.getLast();
    }

    @Override
    public List<Saved<Project>> all() {
        return current;
    }

    @Override
    public Optional<Saved<Project>> find(String name) {
        return Optional.of(latest());
    }

    @Override
    public Saved<Project> version(String name, int version) {
        return saved.get(version - 1);
    }

    @Override
    public void refresh() {}
}
