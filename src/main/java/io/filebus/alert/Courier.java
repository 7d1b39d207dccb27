package io.filebus.alert;

import io.filebus.fault.BackgroundTask;
import io.filebus.fault.Backoff;
import io.filebus.fault.DueTimes;
import io.filebus.home.Environment;
import io.filebus.home.Node;
import io.filebus.project.Documents;
import io.filebus.store.Alert;
import io.filebus.store.Alert.Channel;
import io.filebus.store.Alert.Recipient;
import io.filebus.store.Outbox;
import io.filebus.store.Store;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Puts alerts in the outbox, and sends them from there until they are taken. Neither channel waits for the other. */
@ApplicationScoped
public class Courier {
    private static final Logger LOG = Logger.getLogger(Courier.class.getName());

    /** Longer than the time-outs let one sending take. After it, the alert of a node that died is sent by another. */
    private static final Duration CLAIM = Duration.ofMinutes(2);

    /** How often the outbox is read without a known reason, for the alerts of a node that has died. */
    private static final Duration READ_EVERY = Duration.ofSeconds(30);

    private static final Duration RETRY_AFTER = Duration.ofSeconds(2);

    private final Map<Channel, BackgroundTask> senders = new EnumMap<>(Channel.class);
    private final DueTimes<Channel> reads = new DueTimes<>();

    @Resource
    private ManagedExecutorService threads;

    private final Store store;
    private final Outbox outbox;
    private final Node node;

    @Inject
    Courier(Store store, Outbox outbox, Node node) {
        this.store = store;
        this.outbox = outbox;
        this.node = node;
        for (Channel channel : Channel.values()) {
            senders.put(channel, new BackgroundTask("send alerts by " + channel.word(), node, () -> sendDue(channel)));
            reads.noLaterThan(channel, Instant.EPOCH);
        }
    }

    /** Owes the notice to those who get all alerts and to the given addresses, in the caller's transaction. */
    public List<Alert> post(Notice notice, @Nullable List<String> addresses) {
        Environment environment = node.environment();
        Set<Recipient> recipients = new LinkedHashSet<>();
        Stream.concat(
                        environment.get("ALERT_TO").stream().flatMap(Pattern.compile("[,;]")::splitAsStream),
                        Objects.requireNonNullElse(addresses, List.<String>of()).stream())
                .filter(address -> !address.isBlank())
                .forEach(address -> recipients.add(new Recipient(Channel.MAIL, address.strip())));
        environment.get(Webhook.VARIABLE).ifPresent(url -> recipients.add(new Recipient(Channel.WEBHOOK, "")));
        List<Alert> alerts = recipients.stream()
                .map(recipient -> new Alert(
                        notice.incident(), recipient, notice.subject(), Documents.writePlain(notice), notice.at()))
                .toList();
        alerts.forEach(store::add);
        store.afterTransaction(
                () -> recipients.forEach(recipient -> reads.noLaterThan(recipient.channel(), Instant.EPOCH)));
        return alerts;
    }

    /** Starts sending on the channels that may have something due. The others cost no query. */
    public void round() {
        reads.due(store.now())
                .forEach(channel -> Objects.requireNonNull(senders.get(channel)).start(threads));
    }

    private void sendDue(Channel channel) {
        reads.remove(channel);
        Instant now = store.now();
        Instant next = now.plus(RETRY_AFTER);
        try {
            Outbox.Pending pending = outbox.pending(channel, now);
            for (long id : pending.due()) {
                if (!node.stopping()) {
                    claim(id).ifPresent(this::send);
                }
            }
            // Sending sets new times and frees the alerts that waited for it, so the outbox is then read again.
            next = pending.due().isEmpty() ? ObjectUtils.min(pending.next(), now.plus(READ_EVERY)) : now;
        } finally {
            reads.noLaterThan(channel, next);
        }
    }

    private Optional<Alert> claim(long id) {
        return store.fromTransaction(() -> {
            Instant now = store.now();
            Optional<Alert> due = outbox.lock(id).filter(alert -> alert.dueBy(now));
            due.ifPresent(alert -> alert.claim(now.plus(CLAIM)));
            return due;
        });
    }

    private void send(Alert alert) {
        Environment environment = node.environment();
        try {
            switch (alert.recipient().channel()) {
                case MAIL ->
                    Mail.send(
                            environment,
                            alert.recipient().address(),
                            Documents.readPlain(alert.content(), Notice.class));
                case WEBHOOK -> Webhook.call(environment, alert.content());
            }
            store.inTransaction(() -> outbox.lock(alert.id()).ifPresent(stored -> stored.sent(store.now())));
        } catch (IOException e) {
            String why = String.valueOf(e.getMessage());
            if (!why.equals(alert.error())) {
                LOG.warning("The alert \"" + alert.subject() + "\" waits. " + why);
            }
            store.inTransaction(() -> outbox.lock(alert.id())
                    .ifPresent(stored -> stored.failed(why, store.now().plus(Backoff.after(alert.tries())))));
        }
    }
}
