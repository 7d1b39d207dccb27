package io.filebus.store;

import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.ProjectEntry;
import io.filebus.ledger.ProjectRecords;
import io.filebus.ledger.Saved;
import io.filebus.project.Documents;
import io.filebus.project.Project;
import io.filebus.store.DocumentVersion.Kind;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The projects, read from the {@link Configurations#current current configuration}. Deleting one keeps its versions, runs and ledger. */
@Repository
public class ProjectStore implements ProjectRecords {
    private static final int CACHED_VERSIONS = 2_000;

    private final Map<String, Saved<Project>> parsed = new ConcurrentHashMap<>();

    @PersistenceContext
    private EntityManager entities;

    private final DocumentVersions versions;
    private final Configurations configurations;

    @Inject
    ProjectStore(DocumentVersions versions, Configurations configurations) {
        this.versions = versions;
        this.configurations = configurations;
    }

    @Override
    public List<Saved<Project>> all() {
        return configurations.current().projects();
    }

    @Override
    public Optional<Saved<Project>> find(String name) {
        return configurations.current().project(name);
    }

    public Saved<Project> get(String name) {
        return find(name).orElseThrow(() -> new NotFoundException("project", name));
    }

    @Override
    public Saved<Project> version(String name, int version) {
        return find(name).filter(saved -> saved.version() == version).orElseGet(() -> otherVersion(name, version));
    }

    @Override
    public void refresh() {
        configurations.refresh();
    }

    private Saved<Project> otherVersion(String name, int version) {
        String key = name + "/" + version;
        Saved<Project> saved = parsed.get(key);
        if (saved == null) {
            // Another node may just have saved it, together with the connections that it names.
            configurations.refresh();
            saved = new Saved<>(
                    name,
                    version,
                    Documents.read(versions.get(Kind.PROJECT, name, version).content(), Project.class));
            if (parsed.size() >= CACHED_VERSIONS) {
                parsed.clear();
            }
            if (!configurations.isChanging()) {
                parsed.put(key, saved);
            }
        }
        return saved;
    }

    /** Locks the project as {@link #lock} does, and returns it as it is then, whichever node has saved it. */
    public Optional<Saved<Project>> lockAndFind(String name) {
        return lockIfThere(name).filter(entry -> !entry.deleted()).map(entry -> version(name, entry.version()));
    }

    /** Locks the project until the transaction ends. Lock it before any of its runs. */
    public ProjectEntry lock(String name) {
        return lockIfThere(name).orElseThrow(() -> new NotFoundException("project", name));
    }

    public Optional<ProjectEntry> lockIfThere(String name) {
        return Optional.ofNullable(entities.find(ProjectEntry.class, name, LockModeType.PESSIMISTIC_WRITE));
    }

    public Saved<Project> save(String name, Project project, String savedBy) {
        ProjectEntry entry = lockIfThere(name).orElseGet(() -> new ProjectEntry(name));
        configurations.markChanging();
        entry.advanceTo(versions.add(Kind.PROJECT, name, Documents.write(project), savedBy));
        entities.persist(entry);
        return new Saved<>(name, entry.version(), project);
    }

    public void delete(String name) {
        ProjectEntry entry = lockIfThere(name)
                .filter(found -> !found.deleted())
                .orElseThrow(() -> new NotFoundException("project", name));
        configurations.markChanging();
        entry.delete();
    }
}
