package io.filebus.web;

import io.filebus.security.Audit;
import io.filebus.store.AuditStore;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import org.jspecify.annotations.Nullable;

/** {@code /audit.xhtml?user=&text=} */
@Named
@RequestScoped
public class AuditPage {
    @Inject
    private Address address;

    @Inject
    private Audit audit;

    private Pager.@Nullable Of<Audit.Entry> entries;

    public Pager.Of<Audit.Entry> getEntries() {
        if (entries == null) {
            var filter = new AuditStore.Filter(address.text("user"), address.text("text"));
            entries = Pager.fetch(address, page -> audit.list(filter, page));
        }
        return entries;
    }
}
