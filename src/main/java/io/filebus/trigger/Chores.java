package io.filebus.trigger;

import io.filebus.alert.Courier;
import io.filebus.connection.sftp.SftpSessions;
import io.filebus.incident.Watch;
import io.filebus.run.Dispatcher;
import io.filebus.run.Leases;
import io.filebus.run.pickup.AfterReads;
import io.filebus.run.pickup.GrowthWatch;
import io.filebus.runtime.BatchHistory;
import io.filebus.runtime.Chore;
import io.filebus.runtime.Expiry;
import io.filebus.runtime.Health;
import io.filebus.runtime.Heartbeat;
import io.filebus.service.UploadExpiry;
import io.filebus.store.Compaction;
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
    private BatchHistory batchHistory;

    @Inject
    private Health health;

    @Inject
    private Heartbeat heartbeat;

    @Inject
    private Expiry expiry;

    @Inject
    private Compaction compaction;

    @Inject
    private Watch watch;

    @Inject
    private Courier courier;

    @Inject
    private SftpSessions sessions;

    @Inject
    private UploadExpiry uploads;

    List<Chore> all() {
        return List.of(
                new Chore("renew leases", Duration.ofSeconds(2), leases::renew),
                new Chore("wake overdue runs", Duration.ofSeconds(1), dispatcher::wakeOverdue),
                new Chore("follow the configuration", Duration.ofSeconds(1), triggers::follow),
                new Chore("retry files", Duration.ofSeconds(2), retries::startDue),
                new Chore("do after-read actions", Duration.ofSeconds(2), afterReads::performDue),
                new Chore("watch archived files", Duration.ofSeconds(5), growth::round),
                new Chore("check the node's health", Duration.ofSeconds(5), health::probe),
                new Chore("write the heartbeat", Heartbeat.EVERY, heartbeat::beat),
                new Chore("apply retention", Duration.ofSeconds(15), expiry::round),
                new Chore("compact the store", Duration.ofSeconds(5), compaction::round),
                new Chore("watch the projects", Duration.ofSeconds(1), watch::round),
                new Chore("send alerts", Duration.ofSeconds(1), courier::round),
                new Chore("close idle SFTP sessions", Duration.ofMinutes(5), sessions::closeIdle),
                new Chore("remove old uploads", Duration.ofHours(1), uploads::round),
                new Chore("purge batch jobs", Duration.ofSeconds(30), batchHistory::purge));
    }
}
