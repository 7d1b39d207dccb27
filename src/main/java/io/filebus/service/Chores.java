package io.filebus.service;

import io.filebus.alert.Courier;
import io.filebus.connection.DatabaseWatch;
import io.filebus.connection.sftp.SftpSessions;
import io.filebus.engine.Engine;
import io.filebus.incident.Watch;
import io.filebus.runtime.BatchHistory;
import io.filebus.runtime.Chore;
import io.filebus.runtime.DueWork;
import io.filebus.runtime.Expiry;
import io.filebus.runtime.Health;
import io.filebus.runtime.Heartbeat;
import io.filebus.store.Compaction;
import io.filebus.trigger.FileTriggers;
import io.filebus.trigger.Triggers;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.List;

/** What every node does again and again, without anybody's help. */
@ApplicationScoped
public class Chores {
    private final List<Chore> all;

    @Inject
    Chores(
            Engine engine,
            DueWork due,
            Triggers triggers,
            BatchHistory batchHistory,
            Health health,
            Heartbeat heartbeat,
            Expiry expiry,
            Compaction compaction,
            Watch watch,
            Courier courier,
            SftpSessions sessions,
            DatabaseWatch databases,
            UploadExpiry uploads,
            Pruning pruning) {
        all = List.of(
                new Chore("renew leases", Duration.ofSeconds(2), engine.leases()::renew),
                new Chore("watch the calls to databases", Duration.ofSeconds(1), databases::round),
                new Chore("do what is due", Duration.ofSeconds(1), due::round),
                new Chore("follow the configuration", Duration.ofSeconds(1), triggers::follow),
                new Chore("renew the leases on folders", FileTriggers.RENEW_EVERY, triggers::renewLeases),
                new Chore("watch archived files", Duration.ofSeconds(5), due::watchArchives),
                new Chore("check the node's health", Health.EVERY, health::round),
                new Chore("write the heartbeat", Heartbeat.EVERY, heartbeat::beat),
                new Chore("apply retention", Duration.ofSeconds(15), expiry::round),
                new Chore("compact the store", Duration.ofSeconds(1), compaction::round),
                new Chore("watch the projects", Duration.ofSeconds(1), watch::round),
                new Chore("send alerts", Duration.ofSeconds(1), courier::round),
                new Chore("close idle SFTP sessions", Duration.ofMinutes(5), sessions::closeIdle),
                new Chore("remove old uploads", Duration.ofHours(1), uploads::round),
                new Chore("delete old records", Duration.ofDays(1), pruning::round),
                new Chore("purge batch jobs", Duration.ofSeconds(30), batchHistory::purge));
    }

    List<Chore> all() {
        return all;
    }
}
