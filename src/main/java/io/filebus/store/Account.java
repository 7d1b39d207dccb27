package io.filebus.store;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

/** A user. One from the directory has no password here, and the role that the directory last gave them. */
@Entity
@Table(name = "account")
public class Account {
    @Id
    private String name;

    @Column(name = "password_hash")
    private @Nullable String passwordHash;

    @Enumerated(EnumType.STRING)
    @Column(name = "role_name")
    private Role role;

    protected Account() {}

    public Account(String name, @Nullable String passwordHash, Role role) {
        this.name = name;
        this.passwordHash = passwordHash;
        this.role = role;
    }

    public String name() {
        return name;
    }

    public @Nullable String passwordHash() {
        return passwordHash;
    }

    public void passwordHash(String hash) {
        passwordHash = hash;
    }

    public boolean fromDirectory() {
        return passwordHash == null;
    }

    public Role role() {
        return role;
    }

    public void role(Role next) {
        role = next;
    }
}
