package io.filebus.engine.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.ledger.Action;
import io.filebus.ledger.FileWarning;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Runs that a person has abandoned in the middle of a commit. Only an output that they were warned of may then depart from the rule, and only until they retry the file. */
final class Abandonments {
    private record Abandonment(Run run, List<Load> loads, String warning) {}

    private final World world;
    private final List<Abandonment> all = new ArrayList<>();
    private final Set<Long> finished = new HashSet<>();

    Abandonments(World world) {
        this.world = world;
    }

    /** The run that a cancel could not end now. */
    Optional<Run> candidate() {
        return world.disk.all(Run.class).stream()
                .filter(run -> !run.status().ended())
                .filter(run -> run.kind() == Run.Kind.WITHDRAW
                        ? run.epoch() > 0
                        : !unfinished(run).isEmpty())
                .findFirst();
    }

    private List<Load> unfinished(Run run) {
        return world.disk.all(Load.class).stream()
                .filter(load -> load.run() == run.id()
                        && (load.state() == Load.State.COMMITTING || load.state() == Load.State.PUBLISHING))
                .toList();
    }

    void abandon() {
        Run run = candidate().orElseThrow();
        List<Load> loads = unfinished(run);
        String warning = world.engine().cancellations().doubt(run.id()).orElseThrow();
        world.story.add("abandon run " + run.id() + ": " + warning);
        world.stops++;
        assertThat(world.engine()
                        .cancellations()
                        .abandon(run.id(), Person.NAME, any -> {})
                        .error())
                .endsWith(warning);
        all.add(new Abandonment(run, loads, warning));
    }

    /** The files whose loads wait for their database's answer, or for a retry. */
    List<Long> open() {
        return all.stream()
                .flatMap(each -> each.loads().stream())
                .filter(load -> stateOf(load) == Load.State.ABANDONED || isWarnedOf(load))
                .map(Load::file)
                .toList();
    }

    boolean include(Load load) {
        return all.stream().anyMatch(each -> each.run().id() == load.run());
    }

    /** Null for a load that has been deleted. */
    private Load.State stateOf(Load load) {
        Load now = world.disk.get(Load.class, load.id());
        return now == null || !now.loadId().equals(load.loadId()) ? null : now.state();
    }

    private boolean isWarnedOf(Load load) {
        return world.disk.all(FileWarning.class).stream()
                .anyMatch(warning -> warning.kind() == FileWarning.Kind.INCOMPLETE
                        && warning.run() == load.run()
                        && warning.file() == load.file());
    }

    /** Retries one of them, as its incident asks, and says whether there was any. */
    boolean retry() {
        Optional<Long> file = world.dice.pickIfAny(open().stream()
                .filter(id -> world.engine().actions().possible(id).actions().stream()
                        .anyMatch(offer -> offer.action() == Action.RETRY))
                .toList());
        file.ifPresent(id -> {
            world.story.add("retry record " + id + " after its run was abandoned");
            world.engine().actions().load(id, Action.RETRY, Person.NAME, any -> {});
        });
        return file.isPresent();
    }

    boolean excuse(Sink sink) throws SQLException {
        for (Abandonment each : all) {
            if (each.run().kind() == Run.Kind.WITHDRAW && sink instanceof TableSink) {
                return true;
            }
            for (Load load : each.loads()) {
                if (excuses(load, sink)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean excuses(Load load, Sink sink) throws SQLException {
        Load.State state = stateOf(load);
        if (state == Load.State.LOADED && !isWarnedOf(load) && finished.add(load.id())) {
            world.tally.count("abandoned loads finished");
        }
        boolean inFirst = sink instanceof TableSink table
                && load.outcome().orElseThrow().connections().indexOf(table.database()) == 0;
        if (state == null || state == Load.State.ABANDONED) {
            return inFirst && hasCommitted(load);
        }
        return (isWarnedOf(load) || !finished.contains(load.id())) && !inFirst && !(sink instanceof BusSink);
    }

    /** The bytes of a load that its database has committed are not loaded again, unless a person insists. */
    void checkNothingLoadedAgain(Predicate<String> askedAnyway) throws SQLException {
        for (Abandonment each : all) {
            Load first = each.loads().isEmpty() ? null : each.loads().getFirst();
            if (each.run().kind() == Run.Kind.LOAD && stateOf(first) == Load.State.ABANDONED && hasCommitted(first)) {
                world.tally.count("abandoned commits");
                assertThat(world.disk.all(Load.class))
                        .as("loads after run %d was abandoned", each.run().id())
                        .noneMatch(load -> load.run() > each.run().id()
                                && load.state() == Load.State.LOADED
                                && !Objects.equals(load.amends(), load.file())
                                && !askedAnyway.test(load.name())
                                && each.loads().stream()
                                        .anyMatch(old -> old.sha256().equals(load.sha256())));
            }
        }
    }

    private boolean hasCommitted(Load load) throws SQLException {
        return world.databases.hasCommitted(
                load.outcome().orElseThrow().connections().getFirst(),
                load.loadId().id());
    }
}
