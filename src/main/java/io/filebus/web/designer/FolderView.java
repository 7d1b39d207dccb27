package io.filebus.web.designer;

import io.filebus.catalog.Catalog;
import io.filebus.catalog.Contents;
import io.filebus.fault.Faults;
import io.filebus.folder.Folder;
import io.filebus.project.InvalidException;
import io.filebus.store.Page;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Browses a folder connection until a file is chosen. */
public final class FolderView {
    private static final int PAGE = 50;

    /** Takes the chosen file's location. */
    public interface Chooser {
        void choose(String location) throws IOException;
    }

    /** A folder on the way to the one that is shown. */
    public record Crumb(String name, String location) {}

    private final Catalog catalog;
    private final String connection;
    private final Chooser chooser;
    private Contents contents;
    private String filter = "";
    private String error = "";
    private int offset;

    public FolderView(Catalog catalog, String connection, String folder, Chooser chooser) {
        this.catalog = catalog;
        this.connection = connection;
        this.chooser = chooser;
        this.contents = list(folder);
    }

    public Contents contents() {
        return contents;
    }

    public String error() {
        return error;
    }

    public List<Crumb> crumbs() {
        List<Crumb> crumbs = new ArrayList<>(List.of(new Crumb(connection, "")));
        for (String name : contents.folder().split("/", -1)) {
            if (!name.isEmpty()) {
                crumbs.add(new Crumb(name, crumbs.getLast().location() + name + "/"));
            }
        }
        return crumbs;
    }

    public String getFilter() {
        return filter;
    }

    public void setFilter(String typed) {
        filter = typed;
        offset = 0;
        contents = list(contents.folder());
    }

    public void enter(String folder) {
        filter = "";
        offset = 0;
        contents = list(folder);
    }

    public void open(Contents.Entry entry) throws IOException {
        if (entry.folder()) {
            enter(entry.location());
        } else {
            chooser.choose(entry.location());
        }
    }

    public int first() {
        return offset + 1;
    }

    public int last() {
        return offset + contents.entries().size();
    }

    /** Goes so many pages on, or back. */
    public void turn(int pages) {
        offset = Math.max(0, offset + pages * PAGE);
        contents = list(contents.folder());
    }

    private Contents list(String folder) {
        try {
            error = "";
            return catalog.browse(connection, folder, filter, new Page(offset, PAGE));
        } catch (IOException | InvalidException e) {
            error = Faults.explain(e);
            return new Contents(Folder.asFolder(folder), 0, List.of());
        }
    }
}
