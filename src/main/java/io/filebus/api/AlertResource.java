package io.filebus.api;

import io.filebus.alert.AlertView;
import io.filebus.alert.Alerts;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;

/** {@code /alerts}: the outbox. */
@Path("alerts")
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class AlertResource {
    @Inject
    private Alerts alerts;

    @GET
    public List<AlertView> list(@BeanParam PageQuery query) {
        return alerts.list(query.page());
    }

    @POST
    @Path("test")
    public List<AlertView> test() {
        return alerts.test();
    }
}
