package io.filebus.engine.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.collections4.CollectionUtils;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.StringUtils;

/** The standing rule: each output holds what the oracle makes of the standing files. */
final class OutputChecks {
    private final World world;

    /** The files whose rows have been handed on, by their first loads. */
    private final Map<Long, StandingFile> handedOn = new HashMap<>();

    /** The outputs that a partial withdrawal has left rows in. */
    private final Set<String> departed = new HashSet<>();

    OutputChecks(World world) {
        this.world = world;
    }

    void check(List<StandingFile> standing, List<StandingFile> superseded) throws IOException, SQLException {
        Map<String, Sink> sinks = new TreeMap<>();
        world.versions.designs().stream()
                .flatMap(design -> design.inputs().stream())
                .flatMap(input -> input.branches().stream())
                .forEach(branch -> sinks.put(branch.sink().name(), branch.sink()));
        superseded.forEach(file -> handedOn.put(file.load().id(), file));
        for (Sink sink : sinks.values()) {
            if (!departs(sink) && !world.abandonments.excuse(sink)) {
                List<StandingFile> files =
                        sink.handsOn() ? ListUtils.union(standing, List.copyOf(handedOn.values())) : standing;
                List<String> expected = sorted(Oracle.expected(sink.name(), files));
                List<String> found = sorted(sink.read(world));
                world.tally.count("outputs compared");
                boolean mayHaveMore = sink.handsOn() && world.cutRowsStay;
                if (mayHaveMore ? !CollectionUtils.isSubCollection(expected, found) : !found.equals(expected)) {
                    throw new AssertionError("%s is wrong.\n  It holds   %s\n  instead of %s\n  from %s"
                            .formatted(sink, found, expected, StringUtils.join(files, "\n       ")));
                }
            }
        }
    }

    /** The file must say so itself, and a person must have asked for it. */
    private boolean departs(Sink sink) {
        for (Load load : world.disk.all(Load.class)) {
            String reason = Objects.toString(load.reason(), "");
            if (load.state() == Load.State.WITHDRAWN && reason.contains(" " + sink.name() + ": ")) {
                long run = Long.parseLong(StringUtils.substringBetween(reason, " in run ", "."));
                assertThat(world.disk.get(Run.class, run).wishes().partial())
                        .as("whether run %d was allowed to leave rows in %s", run, sink)
                        .isTrue();
                departed.add(sink.name());
            }
        }
        return departed.contains(sink.name());
    }

    private static List<String> sorted(List<Row> rows) {
        return rows.stream().map(Row::toString).sorted().toList();
    }
}
