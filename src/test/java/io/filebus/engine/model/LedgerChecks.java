package io.filebus.engine.model;

import io.filebus.ledger.Action;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The oracle takes the ledger's word for which files stand. These checks hold that against what was sent and asked. */
final class LedgerChecks {
    private final World world;
    private final Sender sender;
    private List<StandingFile> before = List.of();
    private long lastRunBefore;
    private int dropsBefore;
    private int powerCutsBefore;
    private int stopsBefore;

    LedgerChecks(World world, Sender sender) {
        this.world = world;
        this.sender = sender;
    }

    void check(List<StandingFile> standing) throws SQLException {
        world.abandonments.checkNothingLoadedAgain(this::askedAnyway);
        List<Run> runs = world.disk.all(Run.class);
        List<Run> recent = runs.stream().filter(run -> run.id() > lastRunBefore).toList();
        recent.forEach(LedgerChecks::metNoFaultOfTheEngine);
        recent.forEach(run -> withdrewItsFile(run, standing));
        world.disk.all(LedgerFile.class).forEach(this::isOneUnit);
        for (StandingFile file : standing) {
            countsItsRows(file);
            hasItsPlace(file);
            isNotThereTwice(file, standing);
            endedItsRefusedNamesakes(file);
        }
        if (world.saboteur.powerCuts() == powerCutsBefore) {
            before.forEach(file -> wentForAReason(file, standing, recent));
        }
        if (world.stops == stopsBefore && recent.stream().noneMatch(run -> run.kind() == Run.Kind.WITHDRAW)) {
            sender.drops().stream().skip(dropsBefore).forEach(drop -> loadedIfOrdinary(drop, standing));
        }
        before = standing;
        lastRunBefore = runs.isEmpty() ? 0 : runs.getLast().id();
        dropsBefore = sender.drops().size();
        powerCutsBefore = world.saboteur.powerCuts();
        stopsBefore = world.stops;
    }

    private static void require(boolean holds, String complaint, Object subject) {
        if (!holds) {
            throw new AssertionError(complaint + ": " + subject);
        }
    }

    private static void metNoFaultOfTheEngine(Run run) {
        require(!Objects.toString(run.error(), "").contains("unexpectedly"), "A run broke down", run.error());
    }

    private static void withdrewItsFile(Run run, List<StandingFile> standing) {
        if (run.kind() == Run.Kind.WITHDRAW && run.status() == Run.Status.SUCCEEDED) {
            for (StandingFile file : standing) {
                require(
                        file.load().run() > run.id() || !isAbout(run, file),
                        "A file stands after its withdrawal",
                        file);
            }
        }
    }

    private static boolean isAbout(Run run, StandingFile file) {
        return file.records().stream().anyMatch(record -> !Collections.disjoint(record.unit(), run.subject()));
    }

    /** Where one input has loaded a file, each of the others has too, or has found that it needs none of its rows. */
    private void isOneUnit(LedgerFile file) {
        if (file.state() == LedgerFile.State.LOADED) {
            List<LedgerFile> unit = file.unit().stream()
                    .map(id -> world.disk.get(LedgerFile.class, id))
                    .toList();
            require(
                    unit.size() == world.versions.design(1).inputs().size(),
                    "One input has read a file alone",
                    file.id());
            require(
                    unit.stream()
                            .allMatch(other -> other.loadId() != null
                                    || other.cause() == FileCause.REPEATS
                                    || other.cause() == FileCause.REPLACED),
                    "One input has loaded a file that another has not",
                    file.id());
        }
    }

    private static void countsItsRows(StandingFile file) {
        long counted = file.records().stream().mapToLong(LedgerFile::rows).sum();
        require(counted == file.rows().size(), "The ledger counts " + counted + " rows", file);
    }

    /** Its time is one that its name came with. It is not before the file that it supersedes, and growth keeps it. */
    private void hasItsPlace(StandingFile file) {
        require(
                sender.drops().stream()
                        .anyMatch(drop -> drop.name.equals(file.name()) && drop.modified.equals(file.time())),
                "No file of this name had the time " + file.time(),
                file);
        Long superseded = file.load().supersedes();
        require(
                superseded == null
                        || !world.disk
                                .get(LedgerFile.class, superseded)
                                .orderTime()
                                .orElseThrow()
                                .isAfter(file.time()),
                "A file comes before the one that it supersedes",
                file);
    }

    /** Unless a person asked for it, no file comes to stand beside one that it should supersede, or doubles another's rows. */
    private void isNotThereTwice(StandingFile file, List<StandingFile> standing) {
        if (isAmong(file, before) || askedAnyway(file.name())) {
            return;
        }
        boolean alwaysSupersedes = world.versions.designs().stream()
                .allMatch(design -> design.settings().supersede());
        for (StandingFile other : standing) {
            if (other.input().name().equals(file.input().name())
                    && other.load().run() < file.load().run()) {
                require(
                        !(alwaysSupersedes && other.name().equals(file.name())),
                        "A file stands beside its namesake",
                        file);
            }
        }
        for (StandingFile other : before) {
            if (other.input().name().equals(file.input().name()) && isAmong(other, standing)) {
                require(!doubles(file, other), "The same bytes stand twice", file);
            }
        }
    }

    /** A snapshot, or a file that supersedes, may return to a content that its name has had. */
    private static boolean doubles(StandingFile file, StandingFile earlier) {
        Design.Settings settings = file.design().settings();
        boolean snapshot = file.input().hasSink(Sink::replaces)
                && !file.input().hasSink(sink -> sink.appends() && !(sink instanceof BusSink));
        boolean returns = earlier.name().equals(file.name()) && (snapshot || settings.supersede());
        return earlier.first().sha256().equals(file.first().sha256())
                && earlier.first().rows() > 0
                && file.input().hasSink(Sink::appends)
                && !settings.duplicates().equals("load")
                && !returns;
    }

    private static boolean isAmong(StandingFile file, List<StandingFile> files) {
        return files.stream().anyMatch(other -> other.load().id() == file.load().id());
    }

    /** A file that has loaded is the correction of any earlier one of its name that was refused. */
    private void endedItsRefusedNamesakes(StandingFile file) {
        for (LedgerFile other : world.disk.all(LedgerFile.class)) {
            boolean open = other.state() == LedgerFile.State.REFUSED
                    && other.feed().equals(file.first().feed())
                    && other.name().equals(file.name())
                    && other.seenAt().isBefore(file.first().seenAt())
                    && other.run() < file.load().run();
            require(!open, "A refused file is still open after its correction has loaded", file);
        }
    }

    private boolean askedAnyway(String name) {
        return world.disk.all(Run.class).stream()
                .anyMatch(run -> run.wishes().files().containsValue(new Run.HandedIn(name, true))
                        || (run.wishes().action() == Action.LOAD_ANYWAY
                                && world.disk
                                        .get(LedgerFile.class, run.subject().getFirst())
                                        .name()
                                        .equals(name)));
    }

    private void wentForAReason(StandingFile file, List<StandingFile> standing, List<Run> recent) {

        boolean withdrawn = recent.stream()
                .anyMatch(run -> run.kind() == Run.Kind.WITHDRAW
                        && world.disk
                                .get(LedgerFile.class, run.subject().getFirst())
                                .name()
                                .equals(file.name()));
        boolean superseded = world.disk.all(Load.class).stream()
                .anyMatch(load -> (load.run() > lastRunBefore || world.abandonments.include(load))
                        && load.name().equals(file.name())
                        && load.state() != Load.State.REFUSED
                        && load.state() != Load.State.HELD
                        && world.versions
                                .design(load.projectVersion())
                                .settings()
                                .supersede());
        require(
                isAmong(file, standing) || withdrawn || superseded,
                "A file no longer stands, though nothing took it away",
                file);
    }

    /** A new file without a bad row loads for every input, unless it is late and some output minds that. */
    private void loadedIfOrdinary(Sender.Drop drop, List<StandingFile> standing) {
        List<Design.Input> inputs = world.versions.designs().stream()
                .flatMap(design -> design.inputs().stream())
                .toList();
        List<Sender.Drop> others =
                sender.drops().stream().filter(other -> !other.equals(drop)).toList();
        boolean alone =
                others.stream().noneMatch(other -> other.name.equals(drop.name) || other.content.equals(drop.content));
        boolean last = others.stream()
                .allMatch(other ->
                        other.modified.isBefore(drop.modified) && Oracle.number(other.name) < Oracle.number(drop.name));
        boolean anyOrder = inputs.stream().noneMatch(input -> input.hasSink(sink -> !sink.appends()));
        if (drop.inSight
                && alone
                && (last || anyOrder)
                && inputs.stream().allMatch(input -> isClean(input, drop.content))) {
            world.tally.count("ordinary files");
            long loaded = standing.stream()
                    .filter(file -> file.name().equals(drop.name))
                    .count();
            require(loaded == world.versions.design(1).inputs().size(), "An ordinary file is not loaded", drop);
        }
    }

    private static boolean isClean(Design.Input input, Content content) {
        List<Row> rows = Oracle.accepted(input, content, Map.of());
        return rows.size() == content.size()
                && input.branches().stream()
                        .noneMatch(branch ->
                                Oracle.through(branch, rows).orElseThrow().isEmpty());
    }
}
