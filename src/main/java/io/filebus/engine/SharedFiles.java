package io.filebus.engine;

import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.operator.Flow;
import io.filebus.operator.Graph;
import io.filebus.pickup.Pickup;
import io.filebus.pickup.Pickups;
import io.filebus.pickup.Readiness;
import io.filebus.project.InputFile;
import io.filebus.project.InputFile.Recognition;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;

/** The inputs of a project that read a file together with one of them, and so commit together or not at all. */
final class SharedFiles {
    /**
     * An input, in the order of the flows.
     *
     * @param locations turns a location of the first input into one of this
     * @param named the one file that it reads in this run, whatever a scan would find
     */
    record Reader(Flow flow, Pickup pickup, UnaryOperator<String> locations, Optional<String> named) {}

    private final Pickup own;
    private final Run.Cause cause;
    private final List<Reader> readers = new ArrayList<>();

    SharedFiles(
            Saved<Project> project,
            Graph graph,
            Flow flow,
            Pickup own,
            Parameters parameters,
            Pickups pickups,
            Run.Cause cause)
            throws IOException {
        this.own = own;
        this.cause = cause;
        List<Flow> later = graph.flows()
                .subList(graph.flows().indexOf(flow) + 1, graph.flows().size());
        for (Flow other : graph.flows()) {
            if (other.equals(flow)) {
                readers.add(new Reader(flow, own, UnaryOperator.identity(), Optional.empty()));
            } else if (other.input() instanceof InputFile input
                    && !(later.contains(other) && other.inputAwaitsParameters())) {
                try {
                    Pickup pickup = pickups.of(project.name(), input, parameters);
                    Optional<String> named = named(project.document(), pickup, parameters, cause);
                    if (named.isPresent()
                            || input.recognition() != Recognition.PARAMETER
                            || project.document().fileTrigger(input).isPresent()) {
                        pickup.locationsFrom(own)
                                .ifPresent(locations -> readers.add(new Reader(other, pickup, locations, named)));
                    }
                } catch (IOException e) {
                    // On one connection the fault must not part the inputs. On another it holds only that input back.
                    if (parameters.fill(input.connection()).equals(own.connection())) {
                        throw e;
                    }
                } catch (InvalidException e) {
                    // It has no folder now, and its own turn will say so.
                }
            }
        }
    }

    /** The file that an input reads in a run without scanning for it. */
    static Optional<String> named(Project project, Pickup pickup, Parameters parameters, Run.Cause cause)
            throws IOException {
        InputFile input = pickup.input();
        if ((cause == Run.Cause.FILE || cause == Run.Cause.RETRY)
                && project.fileTrigger(input).isPresent()) {
            return Optional.empty();
        }
        if (parameters.value(input.pathParameter()) instanceof String path
                && !path.isBlank()
                && input.recognition() != Recognition.TEMPLATE) {
            return Optional.of(pickup.locate(path));
        }
        return pickup.template();
    }

    /** Those that read the file, the first input among them. */
    List<Reader> of(LedgerFile file) {
        return readers.stream()
                .filter(reader -> reader.pickup().equals(own)
                        || reader.named()
                                .map(named ->
                                        named.equals(reader.locations().apply(Objects.requireNonNull(file.location()))))
                                .orElseGet(() ->
                                        reader.pickup().takes(reader.locations().apply(file.name()))))
                .toList();
    }

    /** Of the files that are ready for the first input, those for one run. Only a person's run does not wait out a back-off. */
    List<LedgerFile> next(List<LedgerFile> ready, boolean keepsOrder, Instant now) {
        Stream<LedgerFile> due = cause == Run.Cause.MANUAL ? ready.stream() : due(ready, keepsOrder, now);
        Stream<LedgerFile> files = due.filter(file ->
                readers.size() == 1 || (!isLeftForLater(file) && (!file.present() || isReadyForAll(file, now))));
        return (own.input().recognitionInForce() == Recognition.ALL ? files : files.limit(1)).toList();
    }

    /** An input that a person has handed another file would find this one in a later run, and then read it alone. */
    private boolean isLeftForLater(LedgerFile file) {
        return cause == Run.Cause.MANUAL
                && ListUtils.removeAll(readers, of(file)).stream()
                        .filter(reader -> !reader.flow().inputAwaitsParameters())
                        .filter(reader -> reader.pickup().input().recognition() != Recognition.PARAMETER)
                        .anyMatch(reader ->
                                reader.pickup().takes(reader.locations().apply(file.name())));
    }

    private boolean isReadyForAll(LedgerFile file, Instant now) {
        try {
            for (Reader reader : of(file)) {
                String location = reader.locations().apply(Objects.requireNonNull(file.location()));
                // Whether its last line should have an end is for the first input to know.
                if (!(Readiness.of(reader.pickup(), file, reader.pickup().markerOf(location), false, now)
                        instanceof Readiness.Ready)) {
                    return false;
                }
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    static Stream<LedgerFile> due(List<LedgerFile> files, boolean keepsOrder, Instant now) {
        Predicate<LedgerFile> due =
                file -> file.retryAt() == null || !file.retryAt().isAfter(now);
        return keepsOrder ? files.stream().takeWhile(due) : files.stream().filter(due);
    }
}
