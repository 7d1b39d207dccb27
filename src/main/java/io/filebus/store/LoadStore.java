package io.filebus.store;

import io.filebus.ledger.Counts;
import io.filebus.ledger.Load;
import io.filebus.ledger.NotFoundException;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The loads. */
@Repository
public class LoadStore {
    /** The sum of a run's loads. */
    public record Total(int files, Counts counts) {
        /** From the sums of files, accepted rows and rejected rows. */
        static Total of(Object[] sums) {
            return new Total((int) number(sums[0]), new Counts(number(sums[1]), number(sums[2])));
        }
    }

    @PersistenceContext
    private EntityManager entities;

    public Load get(long id) {
        return Optional.ofNullable(entities.find(Load.class, id)).orElseThrow(() -> new NotFoundException("load", id));
    }

    /** In the order of their ids. */
    public List<Load> get(List<Long> ids) {
        return Batches.byId(entities, Load.class, ids);
    }

    public List<Load> ofRun(long run, Page page) {
        return page.of(entities.createQuery("select l from Load l where l.run = :run order by l.id", Load.class)
                .setParameter("run", run));
    }

    public List<Load> ofRun(long run, Load.State state) {
        return entities.createQuery(
                        "select l from Load l where l.run = :run and l.state = :state order by l.id", Load.class)
                .setParameter("run", run)
                .setParameter("state", state)
                .getResultList();
    }

    public List<Load> ofFile(long file) {
        return entities.createQuery("select l from Load l where l.file = :file order by l.run, l.id", Load.class)
                .setParameter("file", file)
                .getResultList();
    }

    /** The names of the files that one input has loaded in a run, each once. */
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

    public Total total(long run) {
        Object[] sums = entities.createQuery(
                        "select count(l.file), sum(l.counts.accepted), sum(l.counts.rejected) from Load l where l.run = :run",
                        Object[].class)
                .setParameter("run", run)
                .getSingleResult();
        return Total.of(sums);
    }

    private static long number(@Nullable Object sum) {
        return sum == null ? 0 : ((Number) sum).longValue();
    }
}
