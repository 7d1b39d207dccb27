package io.filebus.engine.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** Runs that a person has abandoned in the middle of a commit. Only an output that they were warned of may then depart from the rule. */
final class Abandonments {
    private record Abandonment(Run run, List<Load> loads, String warning) {}

    private final World world;
    private final List<Abandonment> all = new ArrayList<>();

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

    boolean excuse(Sink sink) throws SQLException {
        for (Abandonment each : all) {
            boolean inItsDatabase = sink instanceof TableSink table
                    && (each.run().kind() == Run.Kind.WITHDRAW
                            || (hasCommittedUnseen(each) && each.warning().contains(" " + table.database() + " ")));
            if (inItsDatabase || each.warning().matches(".* missing from [^.]*\\b" + sink.name() + "\\b.*")) {
                return true;
            }
        }
        return false;
    }

    /** The bytes of a load that its database has committed are not loaded again, unless a person insists. */
    void checkNothingLoadedAgain(Predicate<String> askedAnyway) throws SQLException {
        for (Abandonment each : all) {
            boolean stands = Objects.toString(
                            world.disk.get(Run.class, each.run().id()).error(), "")
                    .endsWith(each.warning());
            if (stands && each.run().kind() == Run.Kind.LOAD && hasCommittedUnseen(each)) {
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

    private boolean hasCommittedUnseen(Abandonment abandonment) throws SQLException {
        Load load = abandonment.loads().getFirst();
        return load.state() == Load.State.COMMITTING
                && world.databases.hasCommitted(
                        load.outcome().orElseThrow().connections().getFirst(),
                        load.loadId().id());
    }
}
