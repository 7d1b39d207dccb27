package io.filebus.web;

import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.LedgerFile.Waiver;
import io.filebus.service.Excerpts;
import io.filebus.service.FileView;
import io.filebus.service.LedgerFiles;
import io.filebus.service.LoadView;
import io.filebus.service.Rows;
import io.filebus.service.RunView;
import io.filebus.store.BlockStore;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** {@code /file.xhtml?id=}, and with {@code &line=} that line as it stands in the file. */
@Named
@ViewScoped
public class FilePage extends LivePage<FilePage.Picture> {
    private static final long serialVersionUID = 1;
    private static final int LINES_AROUND = 3;

    /** The file, its readings from the newest back, and its rows. */
    public record Picture(FileView file, List<LoadView> loads, StoredRows rows) {
        /** Whether a person can ask for it to be read now. */
        public boolean loadable() {
            return file.location() != null
                    && !file.ignored()
                    && file.state() != State.LOADED
                    && file.state() != State.LOADING
                    && (file.state() != State.WAITING || file.run() != null);
        }

        public boolean hadBadRows() {
            return !loads.isEmpty() && loads.getFirst().rowsRejected() > 0;
        }
    }

    @Inject
    private LedgerFiles files;

    @Inject
    private Rows rows;

    @Inject
    private Excerpts excerpts;

    private List<String> obstacles = List.of();
    private @Nullable Map<Long, String> excerpt;

    @Override
    protected Picture look() {
        FileView file = files.get(id());
        return new Picture(
                file,
                files.loads(id()).reversed(),
                StoredRows.of(rows, rows.blocks(new BlockStore.Scope(null, null, id(), null)), getAddress()));
    }

    private long id() {
        return getAddress().id("file");
    }

    /** The line that was asked for, or 0. */
    public long getLine() {
        return Math.clamp(getAddress().number("line", 0), 0, Long.MAX_VALUE / 2);
    }

    /** That line and those around it, by number. */
    public Map<Long, String> getExcerpt() {
        if (excerpt == null) {
            var wanted = LongStream.rangeClosed(getLine() - LINES_AROUND, getLine() + LINES_AROUND)
                    .boxed()
                    .collect(Collectors.toCollection(TreeSet::new));
            excerpt = excerpts.lines(id(), Objects.toString(getAddress().text("entry"), ""), wanted);
        }
        return excerpt;
    }

    public void load(Waiver waiver) {
        Messages.done("Run " + files.load(id(), waiver).id() + " has started.");
        refresh();
    }

    public void dismiss() {
        files.dismiss(id());
        refresh();
    }

    public void findObstacles() {
        obstacles = files.withdrawalObstacles(id());
    }

    public List<String> getObstacles() {
        return obstacles;
    }

    /** Leaves rows behind only if the person was shown which. */
    public void withdraw() {
        RunView run = files.withdraw(
                id(), obstacles.isEmpty() ? LedgerFiles.Extent.EVERYTHING : LedgerFiles.Extent.WHAT_IT_CAN);
        Messages.done("Run " + run.id() + " takes the rows back.");
        refresh();
    }
}
