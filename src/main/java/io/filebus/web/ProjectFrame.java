package io.filebus.web;

import io.filebus.ledger.Saved;
import io.filebus.project.Project;
import io.filebus.service.Projects;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The head that all of a project's pages have, and its actions. */
@Named
@ViewScoped
public class ProjectFrame implements Serializable {
    private static final long serialVersionUID = 1;

    @Inject
    private Address address;

    @Inject
    private Projects projects;

    @Inject
    private NameReuse reuse;

    private transient @Nullable Saved<Project> project;
    private String copyName = "";

    public Saved<Project> getProject() {
        if (project == null) {
            project = projects.get(getName());
        }
        return project;
    }

    public String getName() {
        return address.name("name");
    }

    public void enable() {
        projects.setEnabled(getName(), true);
        Messages.done(
                projects.get(getName()).document().triggered()
                        ? "Its triggers now start runs."
                        : "It is enabled, but has no trigger that would start a run.",
                address.with("name", getName()));
    }

    public void disable() {
        projects.setEnabled(getName(), false);
        Messages.done("Its triggers start no more runs.", address.with("name", getName()));
    }

    public void copy() {
        projects.copy(getName(), copyName, reuse.choice(copyName));
        Messages.done("The copy is disabled until you enable it.", Links.to("/project.xhtml", "name", copyName));
    }

    /** The runs that deleting the project would stop, as they are at this request. */
    public OpenRuns openRuns() {
        return new OpenRuns(projects.openRuns(getName()));
    }

    public void delete() {
        projects.delete(getName());
        Messages.done("Deleted " + getName() + ".", "/projects.xhtml");
    }

    public String getCopyName() {
        return copyName;
    }

    public void setCopyName(String copyName) {
        this.copyName = copyName.strip();
    }
}
