package io.filebus.store;

import io.filebus.ledger.Numbered;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A user's bearer token, of which only the digest is kept. */
@Entity
@Table(name = "api_token")
public class ApiToken extends Numbered {
    private String owner;
    private String label;
    private String sha256;

    @Column(name = "created_at")
    private Instant createdAt;

    @Column(name = "used_at")
    private @Nullable Instant usedAt;

    protected ApiToken() {}

    public ApiToken(String owner, String label, String sha256, Instant now) {
        this.owner = owner;
        this.label = label;
        this.sha256 = sha256;
        this.createdAt = now;
    }

    public String owner() {
        return owner;
    }

    public String label() {
        return label;
    }

    public String sha256() {
        return sha256;
    }

    public Instant createdAt() {
        return createdAt;
    }

    public @Nullable Instant usedAt() {
        return usedAt;
    }

    public void usedAt(Instant time) {
        usedAt = time;
    }
}
