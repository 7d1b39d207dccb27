package io.filebus.web;

import io.filebus.project.InvalidException;
import io.filebus.service.DeletedProjects;
import io.filebus.service.Projects;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The question that a page asks, in {@code fb:nameReuse}, before it makes a project under a deleted one's name. */
@Named
@ViewScoped
public class NameReuse implements Serializable {
    private static final long serialVersionUID = 1;

    @Inject
    private DeletedProjects deleted;

    private String name = "";
    private String notice = "";
    private Projects.@Nullable Start start;

    /** How a project of this name is to start. If that is yet to be chosen, it throws, and the page shows the question. */
    public Projects.Start choice(String wanted) {
        if (!wanted.equals(name)) {
            name = wanted;
            start = null;
        }
        notice = deleted.remains(name)
                .map(remains -> name + " would take over " + remains.words() + ".")
                .orElse("");
        if (notice.isEmpty()) {
            return Projects.Start.TAKE_OVER;
        }
        if (start == null) {
            throw new InvalidException("reuse", "nothing is saved yet. Choose one, and try again.");
        }
        return start;
    }

    /** Empty while there is nothing to ask. */
    public String getNotice() {
        return notice;
    }

    public Projects.@Nullable Start getStart() {
        return start;
    }

    public void setStart(Projects.@Nullable Start start) {
        this.start = start;
    }
}
