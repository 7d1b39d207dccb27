package io.filebus.store;

import io.filebus.ledger.Counts;
import io.filebus.ledger.Load;
import io.filebus.ledger.LoadRecords;
import io.filebus.ledger.NotFoundException;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The loads. */
@Repository
public class LoadStore implements LoadRecords {
    @PersistenceContext
    private EntityManager entities;

    @Override
    public Load get(long id) {
        return Optional.ofNullable(entities.find(Load.class, id)).orElseThrow(() -> new NotFoundException("load", id));
    }

    @Override
    public List<Load> get(List<Long> ids) {
        return InLists.byId(entities, Load.class, ids);
    }

    public List<Load> ofRun(long run, Page page) {
        return page.of(entities.createQuery("select l from Load l where l.run = :run order by l.id", Load.class)
                .setParameter("run", run));
    }

    @Override
    public List<Load> ofRun(long run, Load.State... states) {
        return entities.createQuery(
                        "select l from Load l where l.run = :run and l.state in :states order by l.id", Load.class)
                .setParameter("run", run)
                .setParameter("states", List.of(states))
                .getResultList();
    }

    @Override
    public boolean anyLoaded(long run) {
        return !entities.createQuery("select l.id from Load l where l.run = :run and l.state = :state", Long.class)
                .setParameter("run", run)
                .setParameter("state", Load.State.LOADED)
                .setMaxResults(1)
                .getResultList()
                .isEmpty();
    }

    @Override
    public List<Load> ofFiles(Collection<Long> files) {
        return InLists.among(files, entities.createQuery("select l from Load l where l.file in :values", Load.class))
                .stream()
                .sorted(Comparator.comparingLong(Load::run).thenComparingLong(Load::id))
                .toList();
    }

    @Override
    public List<String> namesLoaded(long run, String operator) {
        return entities
                .createQuery(
                        "select l.name from Load l where l.run = :run and l.operator = :operator and l.state = :state order by l.id",
                        String.class)
                .setParameter("run", run)
                .setParameter("operator", operator)
                .setParameter("state", Load.State.LOADED)
                .getResultList()
                .stream()
                .distinct()
                .toList();
    }

    @Override
    public Total total(long run) {
        Object[] sums = entities.createQuery(
                        "select count(l.file), sum(l.counts.accepted), sum(l.counts.rejected) from Load l where l.run = :run",
                        Object[].class)
                .setParameter("run", run)
                .getSingleResult();
        return total(sums);
    }

    /** From the sums of files, accepted rows and rejected rows. */
    static Total total(Object[] sums) {
        return new Total((int) number(sums[0]), new Counts(number(sums[1]), number(sums[2])));
    }

    private static long number(@Nullable Object sum) {
        return sum == null ? 0 : ((Number) sum).longValue();
    }
}
