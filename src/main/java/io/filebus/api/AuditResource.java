package io.filebus.api;

import io.filebus.security.Audit;
import io.filebus.store.AuditStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code /audit}. */
@Path("audit")
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class AuditResource {
    @Inject
    private Audit audit;

    @GET
    public List<Audit.Entry> list(
            @QueryParam("user") @Nullable String user,
            @QueryParam("text") @Nullable String text,
            @BeanParam PageQuery query) {
        return audit.list(new AuditStore.Filter(user, text), query.page());
    }
}
