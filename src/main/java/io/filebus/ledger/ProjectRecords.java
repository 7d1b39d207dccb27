package io.filebus.ledger;

import io.filebus.project.Project;
import java.util.List;
import java.util.Optional;

/** The projects. Asking for them costs no transaction. */
public interface ProjectRecords {
    /** Those that are not deleted. It is the same list until a project or a connection changes. */
    List<Saved<Project>> all();

    Optional<Saved<Project>> find(String name);

    /** Any version that was ever saved, also of a deleted project. */
    Saved<Project> version(String name, int version);

    /** Takes in what other nodes have saved. It joins the caller's transaction. */
    void refresh();
}
