package io.filebus.engine;

import io.filebus.bus.Portions;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Reject;
import io.filebus.database.Targets;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.ledger.Feed;
import io.filebus.ledger.FileRecords.Place;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.RejectedRow;
import io.filebus.ledger.Run;
import io.filebus.ledger.Storage;
import io.filebus.ledger.Waiver;
import io.filebus.operator.Flow;
import io.filebus.output.HeldException;
import io.filebus.output.NewerFiles;
import io.filebus.output.Output.Ability;
import io.filebus.output.Placement;
import io.filebus.output.Placement.Purpose;
import io.filebus.output.TargetColumns;
import io.filebus.pickup.FeedOrder;
import io.filebus.pickup.Pickup;
import io.filebus.pickup.Pickups;
import io.filebus.project.InputFile;
import io.filebus.project.Parameters;
import io.filebus.read.Correction;
import io.filebus.read.Corrections;
import io.filebus.read.ReadSettings;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Turns the stored loads of a run into plans, so that any worker can go on with them. */
final class LoadPlanner {
    /** The binding of a replay that reads its stored rejects, since their file is gone. */
    static final String FROM_REJECTS = "stored rejects";

    /**
     * The run's open loads: those to stage, or else those that may have committed.
     *
     * @param resources what the plans hold open
     */
    record Open(List<LoadPlan> toStage, List<Load> committed, List<Closeable> resources) {}

    /** What the loads of one feed share. */
    private final class Shared {
        final InputFile input;
        final Optional<Layout> layout;
        final Layout lastLearned;
        final PagedFiles newer;
        final Map<Integer, NewerFiles> tails = new HashMap<>();

        @Nullable
        Pickup pickup;

        Shared(Flow flow, List<LedgerFile> files) {
            Feed feed = files.getFirst().feed();
            input = history.input(feed).orElse(Flows.input(flow));
            layout = memory.layout(feed.project(), Flows.input(flow).withName(feed.operator()));
            lastLearned = layout.or(() -> memory.lastLayout(feed.project(), feed.operator()))
                    .orElse(Layout.UNKNOWN);

            Place oldest = FeedOrder.place(
                    input,
                    Collections.min(files.stream().map(history::placeHolder).toList(), FeedOrder.ofFiles(input)));
            newer = history.newerThan(feed, input, oldest, flows.can(flow, Ability.ORDERED));
        }

        NewerFiles newerThan(LedgerFile file, @Nullable LoadedFile earlier, List<Closeable> resources) {
            Comparator<Place> order = FeedOrder.of(input);
            Place own = FeedOrder.place(input, history.placeHolder(file));
            PagedFiles tail = newer.where(other -> order.compare(other.place(), own) > 0
                    && (earlier == null || other.head() != earlier.head().id()));
            return tails.computeIfAbsent(tail.size(), size -> {
                NewerFiles files = history.forOutputs(file.feed(), tail);
                resources.add(files);
                return files;
            });
        }
    }

    private final Ports ports;
    private final Storage storage;
    private final Flows flows;
    private final Pickups pickups;
    private final ProjectMemory memory;
    private final FeedHistory history;

    LoadPlanner(Ports ports, Flows flows, Pickups pickups, ProjectMemory memory, FeedHistory history) {
        this.ports = ports;
        this.storage = ports.storage();
        this.flows = flows;
        this.pickups = pickups;
        this.memory = memory;
        this.history = history;
    }

    Open open(Execution execution, Targets targets) throws SQLException {
        List<Load> loads = new ArrayList<>();
        Map<Long, LedgerFile> files = new HashMap<>();
        Map<Feed, Shared> feeds = new HashMap<>();
        storage.inTransaction(() -> {
            loads.addAll(storage.loads()
                    .ofRun(execution.run().id(), Load.State.STAGING, Load.State.COMMITTING, Load.State.PUBLISHING));
            if (loads.stream().allMatch(load -> load.state() == Load.State.STAGING)) {
                files.putAll(storage.files()
                        .byId(loads.stream()
                                .map(Load::file)
                                .filter(Objects::nonNull)
                                .toList()));
                Map<Feed, List<LedgerFile>> byFeed =
                        files.values().stream().collect(Collectors.groupingBy(LedgerFile::feed));
                for (Load load : loads) {
                    Optional.ofNullable(files.get(load.file()))
                            .ifPresent(file -> feeds.computeIfAbsent(
                                    file.feed(),
                                    feed -> new Shared(flows.of(load), Objects.requireNonNull(byFeed.get(feed)))));
                }
            }
        });
        List<Load> committed = loads.stream()
                .filter(load -> load.state() != Load.State.STAGING)
                .toList();
        List<Closeable> resources = new ArrayList<>();
        List<LoadPlan> plans = new ArrayList<>();
        for (Load load : committed.isEmpty() ? loads : List.<Load>of()) {
            LedgerFile file = files.get(load.file());
            plans.add(
                    file == null
                            ? new LoadPlan(
                                    load,
                                    flows.of(load),
                                    null,
                                    flows.given(load).at(load.startedAt()),
                                    new OtherInputs(ports.endpoints(), execution.databases()),
                                    0,
                                    Placement.last(),
                                    null,
                                    null)
                            : plan(
                                    execution,
                                    load,
                                    file,
                                    Objects.requireNonNull(feeds.get(file.feed())),
                                    targets,
                                    resources));
        }
        return new Open(plans, committed, resources);
    }

    /** Where a load that has committed in its first database goes in the others. Within its own run nothing can hold it any more. */
    Placement placementAfterCommit(Load load, List<Closeable> resources) {
        Long id = load.file();
        if (id == null) {
            return Placement.last();
        }
        LedgerFile file = storage.files().get(id);
        // Other files may have loaded since its run was abandoned, so it goes to its place as a late file does.
        boolean late = load.state() == Load.State.LOADED;
        LoadedFile earlier = late ? history.before(load) : earlier(load);
        return new Placement(
                purpose(load),
                earlier,
                new Shared(flows.of(load), List.of(file)).newerThan(file, earlier, resources),
                true,
                true,
                !late);
    }

    private @Nullable LoadedFile earlier(Load load) {
        Long id = load.amends() != null ? load.amends() : load.supersedes();
        return id == null ? null : history.of(storage.files().get(id));
    }

    static Purpose purpose(Load load) {
        if (load.amends() == null) {
            return load.supersedes() == null ? Purpose.NEW : Purpose.SUPERSEDE;
        }
        if (Objects.equals(load.amends(), load.file())) {
            return load.binding().equals(FROM_REJECTS) ? Purpose.REPLAY_STORED : Purpose.REPLAY;
        }
        return Purpose.GROWTH;
    }

    private LoadPlan plan(
            Execution execution, Load load, LedgerFile file, Shared feed, Targets targets, List<Closeable> resources)
            throws SQLException {
        Flow flow = flows.of(load);
        InputFile input = Flows.input(flow);
        Purpose purpose = purpose(load);
        boolean replay = purpose == Purpose.REPLAY || purpose == Purpose.REPLAY_STORED;
        LoadedFile earlier = earlier(load);
        Parameters parameters = flows.given(load).at(replay && earlier != null ? earlier.time() : load.startedAt());
        boolean mayBeOlder = purpose.amends() || file.waives(Waiver.ASKED) || file.waives(Waiver.ANYWAY);
        var placement = new Placement(
                purpose,
                earlier,
                feed.newerThan(file, earlier, resources),
                mayBeOlder,
                file.waives(Waiver.ANYWAY),
                false);
        long allowed = replay ? 0 : file.waives(Waiver.GOOD_ROWS) ? Long.MAX_VALUE : input.rejectsAllowed();
        LoadedFile.Content content = null;
        RowSource source;
        try {
            if (earlier != null && (purpose == Purpose.REPLAY || purpose == Purpose.GROWTH)) {
                content = earlier.open(
                        parameters.time(), replay ? Set.copyOf(execution.run().subject()) : Set.of());
                resources.add(content);
            }
            if (purpose == Purpose.REPLAY_STORED) {
                source = storedRejects(execution.run(), Objects.requireNonNull(earlier), input, parameters);
            } else if (content != null && replay) {
                source = content.with(content.rejects.correctionsWanted());
            } else {
                Pickup pickup = pickup(execution, file, feed);
                Path path = pickup.folder().resolve(Objects.requireNonNull(file.location()));
                ReadSettings settings = content != null
                        ? content.settings
                        : TargetColumns.applyTo(
                                FileSource.settings(
                                        input,
                                        feed.layout.orElse(null),
                                        ports.endpoints().encodingHint(pickup.connection()),
                                        parameters),
                                feed.lastLearned,
                                flow,
                                parameters,
                                targets);
                source = FileSource.of(
                        input,
                        path,
                        file.stamp(),
                        withEarlierCorrections(load, file, path, settings),
                        pickup.marker().orElse(null));
            }
        } catch (IOException | HeldException | RefusedException e) {
            source = (any, values) -> {
                throw ExceptionUtils.asRuntimeException(e);
            };
        }
        return new LoadPlan(
                load, flow, file, parameters, source, allowed, placement, content, feed.layout.orElse(null));
    }

    private Pickup pickup(Execution execution, LedgerFile file, Shared feed) throws IOException {
        if (feed.pickup == null) {
            feed.pickup = pickups.of(
                    file.project(), Flows.input(execution.graph().flow(file.operator())), execution.parameters());
        }
        return feed.pickup;
    }

    /** A file that has grown, or was withdrawn, loads with its corrections, unless it or its format has been changed. */
    private ReadSettings withEarlierCorrections(Load load, LedgerFile file, Path path, ReadSettings settings)
            throws IOException {
        if (file.loadId() == null && file.grewFrom() == null) {
            return settings;
        }
        List<LedgerFile> lineage = history.lineage(file);
        List<Load> loads =
                storage.loads().ofFiles(lineage.stream().map(LedgerFile::id).toList());
        List<Load> committed = LoadedFile.committed(lineage, loads).stream()
                .filter(old -> flows.numberRecordsAlike(old, load))
                .toList();
        return settings.withCorrections(
                new StoredRejects(storage.rejects(), committed, Set.of(), lineage, path, settings).corrections());
    }

    private RowSource storedRejects(Run run, LoadedFile file, InputFile input, Parameters parameters) {
        List<RejectedRow> rows = storage.rejects().get(run.subject());
        Load rejecting = storage.loads().get(rows.getFirst().loadId());
        Layout layout = Objects.requireNonNull(rejecting.outcome().orElseThrow().layout());
        ReadSettings settings =
                FileSource.settings(input, null, null, parameters).withAsText(file::keptAsText);
        SequencedMap<Reject, Correction> corrected = new LinkedHashMap<>();
        rows.forEach(row -> corrected.put(
                row.reject().at(row.id()),
                new Correction(row.reject().row(), row.reject().typed())));
        Path path = Path.of(String.valueOf(parameters.value(input.pathParameter())));
        return (flow, values) -> RowSource.Opened.of(
                Layouts.busColumns(settings.forValues(layout)),
                Portions.of(Corrections.read(layout, corrected, path, settings.withLoadTime(values.time()))));
    }
}
