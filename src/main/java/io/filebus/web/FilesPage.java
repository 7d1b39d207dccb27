package io.filebus.web;

import io.filebus.bus.Word;
import io.filebus.ledger.LedgerFile;
import io.filebus.service.FileView;
import io.filebus.service.LedgerFiles;
import io.filebus.store.Ledger;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import java.util.stream.Stream;

/** {@code /files.xhtml?project=&state=&name=} */
@Named
@ViewScoped
public class FilesPage extends LivePage<Pager.Of<FileView>> {
    private static final long serialVersionUID = 1;

    @Inject
    private LedgerFiles files;

    @Override
    protected Pager.Of<FileView> look() {
        Address address = getAddress();
        var filter = new Ledger.Filter(
                address.text("project"), address.word("state", LedgerFile.State.values()), address.text("name"));
        return Pager.fetch(address, page -> files.list(filter, page));
    }

    public List<String> getStates() {
        return Stream.of(LedgerFile.State.values()).map(Word::word).toList();
    }
}
