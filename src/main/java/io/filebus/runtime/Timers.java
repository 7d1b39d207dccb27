package io.filebus.runtime;

import io.filebus.home.Node;
import jakarta.annotation.Resource;
import jakarta.ejb.ConcurrencyManagement;
import jakarta.ejb.ConcurrencyManagementType;
import jakarta.ejb.NoSuchObjectLocalException;
import jakarta.ejb.Singleton;
import jakarta.ejb.Timeout;
import jakarta.ejb.Timer;
import jakarta.ejb.TimerConfig;
import jakarta.ejb.TimerService;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The EJB timers. They are not persistent: what they stand for is in the store, and they are made anew at each start. */
@Singleton
@ConcurrencyManagement(ConcurrencyManagementType.BEAN)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class Timers {
    private static final Logger LOG = Logger.getLogger(Timers.class.getName());

    private final Map<String, Chore> chores = new ConcurrentHashMap<>();
    private final Map<String, Timer> timers = new ConcurrentHashMap<>();
    private final Set<String> repeating = ConcurrentHashMap.newKeySet();
    private final Set<String> failing = ConcurrentHashMap.newKeySet();

    @Resource
    private TimerService service;

    @Inject
    private Node node;

    /** Starts the chore now, in place of any of the same name. */
    public void repeat(Chore chore) {
        cancel(chore.name());
        chores.put(chore.name(), chore);
        repeating.add(chore.name());
        timers.put(
                chore.name(),
                service.createIntervalTimer(1, chore.every().toMillis(), new TimerConfig(chore.name(), false)));
    }

    /** Throws if the container has dropped a timer that should repeat, as it does after errors such as a lack of memory. */
    public void checkNoneDropped() throws IOException {
        for (String name : repeating) {
            try {
                Optional.ofNullable(timers.get(name)).ifPresent(Timer::getInfo);
            } catch (NoSuchObjectLocalException e) {
                throw new IOException("The timer to " + name + " has stopped.", e);
            }
        }
    }

    /** Does the chore once, after its interval. */
    public void once(Chore chore) {
        chores.put(chore.name(), chore);
        timers.put(
                chore.name(),
                service.createSingleActionTimer(chore.every().toMillis(), new TimerConfig(chore.name(), false)));
    }

    public void cancel(String name) {
        chores.remove(name);
        repeating.remove(name);
        try {
            Optional.ofNullable(timers.remove(name)).ifPresent(Timer::cancel);
        } catch (NoSuchObjectLocalException e) {
            // It was for one time only, and has fired.
        }
    }

    @Timeout
    public void fire(Timer timer) {
        Chore chore = chores.get(String.valueOf(timer.getInfo()));
        if (chore == null || node.stopping()) {
            return;
        }
        try {
            chore.work().run();
            failing.remove(chore.name());
        } catch (IOException | SQLException | RuntimeException | OutOfMemoryError e) {
            // The container would drop a timer that throws. One outage is logged once.
            if (failing.add(chore.name()) && !node.stopping()) {
                LOG.log(Level.WARNING, "Cannot " + chore.name() + " at present.", e);
            }
        }
    }
}
