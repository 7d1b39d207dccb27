package io.filebus.trigger;

import io.filebus.folder.Folder;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Passes the file system's change notifications on to file triggers. They only make a scan sooner; none is relied on. */
@ApplicationScoped
public class Notifications {
    private static final Logger LOG = Logger.getLogger(Notifications.class.getName());

    private final Map<Triggers.Active, WatchKey> keys = new ConcurrentHashMap<>();
    private @Nullable WatchService service;

    @Resource
    private ManagedThreadFactory threads;

    synchronized void watch(Path folder, Triggers.Active trigger) {
        WatchKey known = keys.get(trigger);
        if ((known != null && known.isValid() && known.watchable().equals(folder)) || !Folder.isLocal(folder)) {
            return;
        }
        forget(trigger);
        try {
            if (service == null) {
                WatchService created = FileSystems.getDefault().newWatchService();
                service = created;
                threads.newThread(() -> relay(created)).start();
            }
            keys.put(
                    trigger,
                    folder.register(
                            service, StandardWatchEventKinds.ENTRY_CREATE, StandardWatchEventKinds.ENTRY_MODIFY));
        } catch (IOException e) {
            LOG.fine(() -> "Polling alone watches " + folder + ": " + e);
        }
    }

    synchronized void forget(Triggers.Active trigger) {
        WatchKey key = keys.remove(trigger);
        if (key != null && !keys.containsValue(key)) {
            key.cancel();
        }
    }

    private void relay(WatchService from) {
        try {
            while (true) {
                WatchKey changed = from.take();
                changed.pollEvents();
                changed.reset();
                keys.forEach((trigger, key) -> {
                    if (key.equals(changed)) {
                        trigger.nudge();
                    }
                });
            }
        } catch (InterruptedException | ClosedWatchServiceException e) {
            LOG.fine("Change notifications have ended.");
        }
    }

    @PreDestroy
    synchronized void close() {
        IOUtils.closeQuietly(service);
    }
}
