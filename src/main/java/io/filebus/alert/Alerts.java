package io.filebus.alert;

import io.filebus.home.Node;
import io.filebus.ledger.ConflictException;
import io.filebus.security.Caller;
import io.filebus.store.Alert;
import io.filebus.store.Outbox;
import io.filebus.store.Page;
import io.filebus.store.Role;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.List;

/** What users do with alerts. */
@ApplicationScoped
public class Alerts {
    private final Caller caller;
    private final Store store;
    private final Outbox outbox;
    private final Courier courier;
    private final Node node;

    @Inject
    Alerts(Caller caller, Store store, Outbox outbox, Courier courier, Node node) {
        this.caller = caller;
        this.store = store;
        this.outbox = outbox;
        this.courier = courier;
        this.node = node;
    }

    /** Newest first. */
    public List<AlertView> list(Page page) {
        caller.require(Role.VIEWER);
        return outbox.list(page).stream().map(AlertView::of).toList();
    }

    /** Sends a test to those who get all alerts. {@link #list} shows how it went. */
    public List<AlertView> test() {
        caller.require(Role.ADMINISTRATOR);
        return store.fromTransaction(() -> {
            List<Alert> alerts = courier.post(Notice.test(caller.name(), store.now(), node), null);
            if (alerts.isEmpty()) {
                throw new ConflictException("Nobody gets all alerts. Set FILEBUS_ALERT_TO or FILEBUS_ALERT_WEBHOOK.");
            }
            caller.did("tested", "alerts");
            return alerts.stream().map(AlertView::of).toList();
        });
    }
}
