package io.filebus.security;

import io.filebus.home.Passwords;
import io.filebus.ledger.ConflictException;
import io.filebus.project.InvalidException;
import io.filebus.store.Account;
import io.filebus.store.AccountStore;
import io.filebus.store.Role;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What administrators do with users, and users with their own password. Every change takes effect at once. */
@ApplicationScoped
public class Users {
    private static final int SHORTEST_PASSWORD = 8;
    private static final int LONGEST_PASSWORD = 1000;

    /** A user. One from the {@code directory} has their password and role there. */
    public record View(String name, Role role, boolean directory) {
        static View of(Account account) {
            return new View(account.name(), account.role(), account.fromDirectory());
        }
    }

    @Inject
    private Caller caller;

    @Inject
    private Store store;

    @Inject
    private AccountStore accounts;

    @Inject
    private Logins logins;

    @Inject
    private HttpServletRequest request;

    public List<View> list() {
        caller.require(Role.ADMINISTRATOR);
        return accounts.all().stream().map(View::of).toList();
    }

    public View get(String name) {
        caller.requireSelfOrAdministrator(name);
        return View.of(accounts.get(name));
    }

    public View create(String typedName, Role role, String password) {
        caller.require(Role.ADMINISTRATOR);
        String name = Accounts.name(typedName)
                .orElseThrow(() -> new InvalidException(
                        "name", "expected up to 100 letters, digits and . _ - @ ', and not " + Tokens.UNATTENDED));
        var account = new Account(name, hash(password), role);
        store.inTransaction(() -> {
            accounts.lockAll();
            if (accounts.find(name).isPresent()) {
                throw new ConflictException("There already is a user " + name + ".");
            }
            store.add(account);
            caller.did("created user as " + role.word(), name);
        });
        return View.of(account);
    }

    public void setRole(String name, Role role) {
        caller.require(Role.ADMINISTRATOR);
        store.inTransaction(() -> {
            if (role != Role.ADMINISTRATOR) {
                keepAnAdministratorBesides(name);
            }
            local(name).role(role);
            caller.did("changed role to " + role.word(), name);
        });
    }

    /** Sets the role and, if one is given, the password: both or neither. */
    public void change(String name, Role role, @Nullable String password) {
        store.inTransaction(() -> {
            if (get(name).role() != role) {
                setRole(name, role);
            }
            if (password != null) {
                setPassword(name, password);
            }
        });
    }

    /** A user from the directory comes back at their next login, unless they have left its groups. */
    public void remove(String name) {
        caller.require(Role.ADMINISTRATOR);
        store.inTransaction(() -> {
            keepAnAdministratorBesides(name);
            accounts.remove(name);
            caller.did("removed user", name);
        });
    }

    /** Ends the user's sessions. */
    public void setPassword(String name, String password) {
        caller.require(Role.ADMINISTRATOR);
        replacePassword(name, hash(password));
    }

    /** For users themselves, who must know the present one. */
    public void changePassword(String name, String current, String password) {
        caller.requireSelfOrAdministrator(name);
        String hash = hash(password);
        if (logins.check(local(name).name(), current, logins.address(request)) instanceof Logins.Refused refused) {
            throw new InvalidException("current", refused.why());
        }
        replacePassword(name, hash);
    }

    private void replacePassword(String name, String hash) {
        store.inTransaction(() -> {
            local(name).passwordHash(hash);
            caller.did("changed password", name);
        });
    }

    private static String hash(String password) {
        if (password.length() < SHORTEST_PASSWORD || password.length() > LONGEST_PASSWORD) {
            throw new InvalidException(
                    "password", "expected " + SHORTEST_PASSWORD + " to " + LONGEST_PASSWORD + " characters");
        }
        return Passwords.hash(password);
    }

    private Account local(String name) {
        Account account = accounts.get(name);
        if (account.fromDirectory()) {
            throw new ConflictException("The password and role of " + name + " are set in the directory.");
        }
        return account;
    }

    /** One from the directory does not count, since it may be away. */
    private void keepAnAdministratorBesides(String name) {
        if (accounts.lockAll().stream()
                .noneMatch(other -> other.role() == Role.ADMINISTRATOR
                        && !other.fromDirectory()
                        && !other.name().equals(name))) {
            throw new ConflictException(
                    name + " is the last administrator with a password in Filebus. Make another one first.");
        }
    }
}
