package io.filebus.web;

import io.filebus.engine.FileActions;
import io.filebus.ledger.Action;
import io.filebus.service.Excerpts;
import io.filebus.service.FileView;
import io.filebus.service.LedgerFiles;
import io.filebus.service.LoadView;
import io.filebus.service.Projects;
import io.filebus.service.Rows;
import io.filebus.store.BlockStore;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** {@code /file.xhtml?id=}, and with {@code &line=} that line as it stands in the file. */
@Named
@ViewScoped
public class FilePage extends LivePage<FilePage.Picture> {
    private static final long serialVersionUID = 1;
    private static final int LINES_AROUND = 3;

    /** The file, its readings from the newest back, its rows, and what can be done with it. */
    public record Picture(FileView file, List<LoadView> loads, StoredRows rows, List<Button> buttons) {}

    /** An action that is possible now. {@code action} is null for a partial withdrawal. */
    public record Button(@Nullable Action action, String label, String effect, String style) {}

    @Inject
    private LedgerFiles files;

    @Inject
    private Rows rows;

    @Inject
    private Projects projects;

    @Inject
    private Excerpts excerpts;

    private transient @Nullable Object offeredFor;
    private transient List<Button> offered = List.of();
    private @Nullable Map<Long, String> excerpt;

    @Override
    protected Picture look() {
        FileView file = files.get(id());
        List<LoadView> loads = files.loads(id()).reversed();
        // Working out the actions may ask the target databases, so it is not done at every refresh.
        List<Object> basis = List.of(file, loads, projects.openRuns(file.project()));
        if (!basis.equals(offeredFor)) {
            offered = buttons(files.offers(id()));
            offeredFor = basis;
        }
        return new Picture(
                file,
                loads,
                StoredRows.of(rows, rows.blocks(new BlockStore.Scope(null, null, id(), null)), getAddress()),
                offered);
    }

    /** The first is the likely one, and stands last and in colour, unless it can double or remove rows. */
    private static List<Button> buttons(FileActions.Offers offers) {
        List<Button> buttons = new ArrayList<>();
        for (FileActions.Offer offer : offers.actions()) {
            Action action = offer.action();
            boolean likely = buttons.isEmpty() && action.compareTo(Action.LOAD_ANYWAY) < 0;
            buttons.addFirst(new Button(
                    action,
                    StringUtils.capitalize(action.word().replace('-', ' ')),
                    offer.effect(),
                    likely ? "" : "ui-button-outlined"));
        }
        Optional.ofNullable(offers.partialWithdrawal())
                .ifPresent(effect -> buttons.add(new Button(null, "Withdraw in part", effect, "ui-button-outlined")));
        return buttons;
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

    public void act(Button button) {
        Action action = button.action();
        if (action == Action.DISMISS) {
            files.dismiss(id());
        } else if (action == null || action == Action.WITHDRAW) {

            Messages.done(
                    "Run " + files.withdraw(id(), /* partial= */ action == null).id() + " takes the rows back.");
        } else {
            Messages.done("Run " + files.load(id(), action).id() + " has started.");
        }
        refresh();
    }
}
