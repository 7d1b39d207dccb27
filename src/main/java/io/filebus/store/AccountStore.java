package io.filebus.store;

import io.filebus.ledger.NotFoundException;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.TypedQuery;
import java.util.List;
import java.util.Optional;

/** The users' accounts and their API tokens. */
@Repository
public class AccountStore {
    @PersistenceContext
    private EntityManager entities;

    public Optional<Account> find(String name) {
        return Optional.ofNullable(entities.find(Account.class, name));
    }

    public Account get(String name) {
        return find(name).orElseThrow(() -> new NotFoundException("user", name));
    }

    public List<Account> all() {
        return byName().getResultList();
    }

    /** Locks every account until the transaction ends, so that two administrators cannot each remove the other. */
    public List<Account> lockAll() {
        return byName().setLockMode(LockModeType.PESSIMISTIC_WRITE).getResultList();
    }

    private TypedQuery<Account> byName() {
        return entities.createQuery("select a from Account a order by a.name", Account.class);
    }

    /** Its tokens go with it, and do not pass to a later user of the same name. */
    public void remove(String name) {
        tokensOf(name).forEach(entities::remove);
        entities.remove(get(name));
    }

    public List<ApiToken> tokensOf(String owner) {
        return tokens("t.owner = ?", owner);
    }

    public Optional<ApiToken> token(String sha256) {
        return tokens("t.sha256 = ?", sha256).stream().findAny();
    }

    private List<ApiToken> tokens(String condition, String value) {
        return new Where()
                .and(condition, value)
                .query(entities, "select t from ApiToken t", "order by t.createdAt", ApiToken.class)
                .getResultList();
    }
}
