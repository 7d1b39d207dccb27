package io.filebus.store;

import io.filebus.home.Node;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import jakarta.persistence.PersistenceException;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import javax.sql.DataSource;

/** Makes the store's time injectable as a {@link Clock}. */
@Dependent
public class ClockProducer {
    @Resource(lookup = Store.DATA_SOURCE)
    private DataSource dataSource;

    @Resource
    private ManagedExecutorService threads;

    @Produces
    @Singleton
    Clock clock(Node node) {
        return node.hasEmbeddedStore()
                ? Clock.systemUTC()
                : new RemoteClock(this::postgresTime, System::nanoTime, Clock.systemUTC(), threads)
                        .withZone(ZoneOffset.UTC);
    }

    private Instant postgresTime() {
        try (var connection = dataSource.getConnection();
                var statement = connection.prepareStatement("select clock_timestamp()");
                var result = statement.executeQuery()) {
            result.next();
            return result.getObject(1, OffsetDateTime.class).toInstant();
        } catch (SQLException e) {
            throw new PersistenceException(e);
        }
    }
}
