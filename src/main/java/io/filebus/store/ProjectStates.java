package io.filebus.store;

import io.filebus.ledger.StateRecords;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What projects remember between runs: learned layouts, bookmarks, kept parameters and the state of triggers. */
@Repository
public class ProjectStates implements StateRecords {
    /** Begins the name of each folder that holds a project's uploads, so that no other is ever listed. */
    public static final String UPLOADS = "uploads:";

    @PersistenceContext
    private EntityManager entities;

    @Override
    public Optional<String> get(String project, String name) {
        return Optional.ofNullable(entities.find(ProjectState.class, new ProjectState.Key(project, name)))
                .map(ProjectState::content);
    }

    @Override
    public Map<String, String> under(String project, String prefix) {
        Map<String, String> found = new TreeMap<>();
        entities
                .createQuery("select s from ProjectState s where s.project = :project", ProjectState.class)
                .setParameter("project", project)
                .getResultList()
                .stream()
                .filter(state -> state.name().startsWith(prefix))
                .forEach(state -> found.put(state.name().substring(prefix.length()), state.content()));
        return found;
    }

    public List<ProjectState> ofAllProjects(String prefix) {
        return entities.createQuery("select s from ProjectState s where s.name like :start", ProjectState.class)
                .setParameter("start", prefix + "%")
                .getResultList();
    }

    @Override
    public void put(String project, String name, String content) {
        entities.merge(new ProjectState(project, name, content));
    }

    @Override
    public void remove(String project, String name) {
        Optional.ofNullable(entities.find(ProjectState.class, new ProjectState.Key(project, name)))
                .ifPresent(entities::remove);
    }
}
