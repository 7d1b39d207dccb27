package io.filebus.web;

import io.filebus.bus.Word;
import io.filebus.ledger.Run;
import io.filebus.service.RunView;
import io.filebus.service.Runs;
import io.filebus.store.RunStore;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import java.util.stream.Stream;

/** {@code /runs.xhtml?project=&status=} */
@Named
@ViewScoped
public class RunsPage extends LivePage<Pager.Of<RunView>> {
    private static final long serialVersionUID = 1;

    @Inject
    private Runs runs;

    @Override
    protected Pager.Of<RunView> look() {
        var filter =
                new RunStore.Filter(getAddress().text("project"), getAddress().word("status", Run.Status.values()));
        return Pager.fetch(getAddress(), page -> runs.list(filter, page));
    }

    public List<String> getStatuses() {
        return Stream.of(Run.Status.values()).map(Word::word).toList();
    }
}
