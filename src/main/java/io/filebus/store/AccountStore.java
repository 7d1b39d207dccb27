package io.filebus.store;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.Optional;

/** The users' accounts. */
@Repository
public class AccountStore {
    @PersistenceContext
    private EntityManager entities;

    public Optional<Account> find(String name) {
        return Optional.ofNullable(entities.find(Account.class, name));
    }

    public boolean isEmpty() {
        return entities.createQuery("select count(a) from Account a", Long.class)
                        .getSingleResult()
                == 0;
    }
}
