package io.filebus.store;

import io.filebus.bus.Word;
import io.filebus.ledger.Numbered;
import io.filebus.ledger.Texts;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A message for one recipient, from when it is owed until it has been sent. */
@Entity
@Table(name = "alert")
public class Alert extends Numbered {
    /** How an alert travels. */
    public enum Channel implements Word {
        MAIL,
        WEBHOOK
    }

    /** Where an alert goes. The webhook's URL is a secret, so its address is empty. */
    public record Recipient(Channel channel, String address) {}

    @Column(name = "incident_id")
    private @Nullable Long incident;

    @Enumerated(EnumType.STRING)
    private Channel channel;

    private String recipient;
    private String subject;
    private String content;

    @Column(name = "created_at")
    private Instant createdAt;

    /** When it is next tried; null once it is sent. */
    @Column(name = "due_at")
    private @Nullable Instant dueAt;

    @Column(name = "sent_at")
    private @Nullable Instant sentAt;

    private int tries;
    private @Nullable String error;

    protected Alert() {}

    public Alert(@Nullable Long incident, Recipient recipient, String subject, String content, Instant now) {
        this.incident = incident;
        this.channel = recipient.channel();
        this.recipient = recipient.address();
        this.subject = subject;
        this.content = content;
        this.createdAt = now;
        this.dueAt = now;
    }

    public boolean dueBy(Instant now) {
        return dueAt != null && !dueAt.isAfter(now);
    }

    /** Keeps other nodes from it until the given time. */
    public void claim(Instant until) {
        dueAt = until;
        tries++;
    }

    public void sent(Instant now) {
        dueAt = null;
        sentAt = now;
        error = null;
    }

    public void failed(String why, Instant again) {
        error = Texts.storable(why);
        dueAt = again;
    }

    public Recipient recipient() {
        return new Recipient(channel, recipient);
    }

    public String subject() {
        return subject;
    }

    public String content() {
        return content;
    }

    public Instant createdAt() {
        return createdAt;
    }

    public @Nullable Instant sentAt() {
        return sentAt;
    }

    public int tries() {
        return tries;
    }

    public @Nullable String error() {
        return error;
    }
}
