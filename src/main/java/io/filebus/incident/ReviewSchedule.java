package io.filebus.incident;

import io.filebus.fault.DueTimes;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** When this node next reviews each project's incidents. No method uses the database. */
@ApplicationScoped
public class ReviewSchedule {
    /** The requests that come within this time share one review. */
    private static final Duration DELAY = Duration.ofSeconds(1);

    private final DueTimes<String> times = new DueTimes<>();

    private final Store store;

    @Inject
    ReviewSchedule(Store store) {
        this.store = store;
    }

    /** Says that the project's files, runs or triggers have changed. In a transaction, it takes effect at its end. */
    public void request(String project) {
        store.afterTransaction(() -> times.noLaterThan(project, store.now().plus(DELAY)));
    }

    void noLaterThan(String project, Instant time) {
        times.noLaterThan(project, time);
    }

    List<String> due() {
        return times.due(store.now());
    }

    void remove(String project) {
        times.remove(project);
    }
}
