package io.filebus.web;

import io.filebus.alert.AlertView;
import io.filebus.alert.Alerts;
import io.filebus.incident.DeadlineView;
import io.filebus.incident.IncidentView;
import io.filebus.incident.Incidents;
import io.filebus.store.Page;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;

/** {@code /incidents.xhtml} */
@Named
@ViewScoped
public class IncidentsPage extends LivePage<IncidentsPage.Picture> {
    private static final long serialVersionUID = 1;
    private static final Page LATEST = new Page(0, 20);

    /** All that the page shows. */
    public record Picture(Pager.Of<IncidentView> incidents, List<DeadlineView> deadlines, List<AlertView> alerts) {}

    @Inject
    private Incidents incidents;

    @Inject
    private Alerts alerts;

    @Override
    protected Picture look() {
        return new Picture(
                Pager.fetch(getAddress(), page -> incidents.list(null, page)),
                incidents.deadlines(),
                alerts.list(LATEST));
    }

    public void test() {
        alerts.test();
        Messages.done("A test alert is on its way.");
        refresh();
    }
}
