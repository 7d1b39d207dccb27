package io.filebus.web;

import io.filebus.security.Audit;
import io.filebus.store.AuditStore;
import io.filebus.store.Page;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** The page of the audit trail. Its filter and place are in its address. */
@Named
@RequestScoped
public class AuditPage {
    private static final int SIZE = 50;

    @Inject
    private Audit audit;

    @Inject
    private ExternalContext http;

    private @Nullable List<Audit.Entry> entries;

    public List<Audit.Entry> getEntries() {
        if (entries == null) {
            entries = audit.list(filter(), new Page(offset(), SIZE));
        }
        return entries;
    }

    /** The address of the page before, or an empty text. */
    public String getNewer() {
        return offset() == 0 ? "" : from(Math.max(0, offset() - SIZE));
    }

    public String getOlder() {
        return audit.list(filter(), new Page(offset() + SIZE, 1)).isEmpty() ? "" : from(offset() + SIZE);
    }

    private String from(int offset) {
        return Links.to("/audit.xhtml", "user", given("user"), "text", given("text"), "offset", offset);
    }

    private AuditStore.Filter filter() {
        return new AuditStore.Filter(given("user"), given("text"));
    }

    private int offset() {
        return Math.clamp(NumberUtils.toInt(given("offset")), 0, Integer.MAX_VALUE / 2);
    }

    private @Nullable String given(String name) {
        return StringUtils.stripToNull(http.getRequestParameterMap().get(name));
    }
}
