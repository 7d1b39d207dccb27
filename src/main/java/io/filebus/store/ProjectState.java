package io.filebus.store;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Table;
import java.io.Serializable;

/** One thing that a project remembers between runs. */
@Entity
@Table(name = "project_state")
@IdClass(ProjectState.Key.class)
public class ProjectState {
    /** The primary key. */
    public record Key(String project, String name) implements Serializable {}

    @Id
    private String project;

    @Id
    private String name;

    private String content;

    protected ProjectState() {}

    ProjectState(String project, String name, String content) {
        this.project = project;
        this.name = name;
        this.content = content;
    }

    public String project() {
        return project;
    }

    public String name() {
        return name;
    }

    public String content() {
        return content;
    }
}
