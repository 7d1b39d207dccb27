package io.filebus.trigger;

import io.filebus.run.Dispatcher;
import io.filebus.run.Leases;
import io.filebus.run.load.Jobs;
import io.filebus.run.pickup.AfterReads;
import io.filebus.run.pickup.GrowthWatch;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;

/** The chores that keep runs and files moving without anybody's help. */
@ApplicationScoped
public class Chores {
    @Inject
    private Leases leases;

    @Inject
    private Dispatcher dispatcher;

    @Inject
    private Triggers triggers;

    @Inject
    private Retries retries;

    @Inject
    private AfterReads afterReads;

    @Inject
    private GrowthWatch growth;

    @Inject
    private Jobs jobs;

    List<Chore> all() {
        return List.of(
                new Chore("renew leases", Duration.ofSeconds(2), leases::renew),
                new Chore("wake overdue runs", Duration.ofSeconds(1), dispatcher::wakeOverdue),
                new Chore("follow the projects' triggers", Duration.ofSeconds(2), triggers::rebuild),
                new Chore("retry files", Duration.ofSeconds(2), retries::startDue),
                new Chore("do after-read actions", Duration.ofSeconds(2), afterReads::performDue),
                new Chore("watch archived files", Duration.ofSeconds(5), growth::round),
                new Chore("purge batch jobs", Duration.ofSeconds(30), jobs::purge));
    }
}
