package io.filebus.engine;

import io.filebus.database.Targets;
import io.filebus.fault.Faults;
import io.filebus.folder.Stamp;
import io.filebus.ledger.Action;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.ledger.Storage;
import io.filebus.ledger.Waiver;
import io.filebus.output.Output;
import io.filebus.pickup.Pickup;
import io.filebus.pickup.Pickups;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Project;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a person may do with a file, and doing it. Pages and REST show this list, and nothing else is allowed. */
public final class FileActions {
    /** The causes of a hold that reading the file again does not remove, as long as the project stays the same. */
    private static final Set<FileCause> LASTING = EnumSet.of(
            FileCause.REPEATS,
            FileCause.GREW,
            FileCause.CHANGED,
            FileCause.OLDER,
            FileCause.PUBLISHED,
            FileCause.RESTORED,
            FileCause.SHRINKS);

    /** An action, with what it would do in a sentence. */
    public record Offer(Action action, String effect) {}

    /**
     * What can be done now, the most likely first.
     *
     * @param partialWithdrawal the effect of one, if a whole withdrawal is not possible
     */
    public record Offers(List<Offer> actions, @Nullable String partialWithdrawal) {}

    private final Ports ports;
    private final Storage storage;
    private final Flows flows;
    private final Pickups pickups;
    private final FeedHistory history;
    private final Withdrawals withdrawals;
    private final ActionEffects effects;
    private final RunQueue queue;
    private final AbandonedLoads abandoned;

    FileActions(
            Ports ports,
            Flows flows,
            Pickups pickups,
            FeedHistory history,
            Withdrawals withdrawals,
            RunQueue queue,
            AbandonedLoads abandoned) {
        this.ports = ports;
        this.storage = ports.storage();
        this.flows = flows;
        this.pickups = pickups;
        this.history = history;
        this.withdrawals = withdrawals;
        this.effects = new ActionEffects(ports, flows, pickups, history);
        this.queue = queue;
        this.abandoned = abandoned;
    }

    public Offers possible(long id) {
        LedgerFile file = storage.files().get(id);
        List<Offer> offers = new ArrayList<>();
        String partial = null;
        try (var targets = new Targets(ports.endpoints(), "filebus")) {
            for (Action action : Action.values()) {
                try {
                    check(file, action);
                    if (action == Action.DISMISS) {
                        offers.add(
                                new Offer(
                                        action,
                                        "Marks it as skipped. It is not loaded, needs no more attention and holds no other file back."));
                    } else if (finishes(file, action)) {
                        offers.add(new Offer(action, abandoned.effectOfRetry(file)));
                    } else if (action == Action.WITHDRAW) {
                        List<LoadedFile> unit = withdrawals.unitOf(file);
                        Map<Output, String> obstacles = obstacles(unit, targets);
                        if (obstacles.isEmpty()) {
                            offers.add(new Offer(action, ActionEffects.ofWithdrawal(unit, obstacles)));
                        } else {
                            partial = ActionEffects.ofWithdrawal(unit, obstacles);
                        }
                    } else {
                        stampNow(file);
                        offers.add(new Offer(
                                action,
                                effects.ofLoad(
                                        FileUnit.around(file, storage.files()), waivers(file, action), targets)));
                    }
                } catch (ConflictException | InvalidException e) {
                    // It is not offered. Asking for it gives the reason.
                }
            }
        }
        return new Offers(offers, partial);
    }

    /** The outputs that would keep the file's rows if it were withdrawn, in a sentence each. */
    public List<String> obstacles(long id) {
        LedgerFile file = storage.files().get(id);
        try (var targets = new Targets(ports.endpoints(), "filebus")) {
            return file.state() == State.LOADED
                    ? List.copyOf(new LinkedHashSet<>(
                            obstacles(withdrawals.unitOf(file), targets).values()))
                    : List.of();
        }
    }

    private Map<Output, String> obstacles(List<LoadedFile> unit, Targets targets) {
        try {
            return withdrawals.obstacles(unit, targets);
        } catch (IOException | SQLException e) {
            throw new ConflictException("The file's outputs cannot be looked at now: " + Faults.explain(e));
        }
    }

    /** Starts a run that reads the file from wherever it is now. {@code alongside} is done in the transaction that records it. */
    public Run load(long id, Action action, String user, Consumer<Run> alongside) {
        LedgerFile file = storage.files().get(id);
        check(file, action);
        Saved<Project> project = ports.projects().find(file.project()).orElseThrow();
        var wishes = new Run.Wishes(action, finishes(file, action) ? file.stamp() : stampNow(file), false, Map.of());
        var request = new Run.Request(
                Run.Kind.LOAD,
                Run.Cause.RETRY,
                user,
                FileUnit.around(file, storage.files()).ids(),
                wishes);
        return start(project, request, pickups.parametersForRetry(project, file), file, alongside);
    }

    /** Starts a run that takes the file's rows back. Unless it is {@code partial}, that is refused if any would remain. */
    public Run withdraw(long id, boolean partial, String user, Consumer<Run> alongside) {
        LedgerFile file = storage.files().get(id);
        check(file, Action.WITHDRAW);
        List<String> obstacles = partial ? List.of() : obstacles(id);
        if (!obstacles.isEmpty()) {
            throw new ConflictException(Withdrawals.refusal(obstacles));
        }
        var wishes = new Run.Wishes(Action.WITHDRAW, null, partial, Map.of());
        var request = new Run.Request(
                Run.Kind.WITHDRAW,
                Run.Cause.MANUAL,
                user,
                FileUnit.around(file, storage.files()).ids(),
                wishes);
        return start(
                ports.projects().version(file.project(), history.of(file).version()),
                request,
                Map.of(),
                file,
                alongside);
    }

    private Run start(
            Saved<Project> project,
            Run.Request request,
            Map<String, JsonValue> given,
            LedgerFile file,
            Consumer<Run> alongside) {
        return queue.start(project, request, given, recorded -> {
            askedBy(file).filter(run -> run.id() != recorded.id()).findAny().ifPresent(run -> {
                throw new ConflictException(underWay(file, run));
            });
            alongside.accept(recorded);
        });
    }

    /** The loaded file that a file of this name and digest would be skipped or held for, if a person handed it in now. */
    public Optional<LedgerFile> repeated(Saved<Project> project, Pickup pickup, String name, String sha256) {
        InputFile input = pickup.input();
        List<Output> outputs = flows.outputs(flows.of(project).flow(input.name()), pickup.parameters());
        return history.latestOfName(pickup.feed(), name)
                .filter(latest -> sha256.equals(latest.sha256()))
                .or(() -> AdmissionRules.twin(
                        input,
                        outputs,
                        name,
                        Boolean.TRUE.equals(input.supersede()),
                        storage.files().loadedWith(pickup.feed(), List.of(sha256))));
    }

    /** Gives up on a file, so that it needs no more attention and holds no other back. */
    public LedgerFile dismiss(long id, String user, Runnable alongside) {
        String project = storage.files().get(id).project();
        LedgerFile dismissed = storage.fromTransaction(() -> {
            storage.lockProject(project);
            LedgerFile file = storage.files().get(id);
            check(file, Action.DISMISS);
            var event = new FileEvent.Skipped(FileCause.DISMISSED, "Dismissed by " + user + ". " + file.reason());
            FileUnit.around(file, storage.files()).records().forEach(record -> record.apply(event, ports.now()));
            alongside.run();
            return file;
        });
        ports.host().changed(project);
        return dismissed;
    }

    /** When its turn has come, a run opens the records that it was asked to read. Returns why it no longer may. */
    Optional<String> begin(Run run) {
        Action action = run.wishes().action();
        if (action == null) {
            return Optional.empty();
        }
        List<LedgerFile> unit = List.copyOf(storage.files().byId(run.subject()).values());
        Optional<String> objection =
                unit.stream().flatMap(file -> objection(file, action).stream()).findFirst();
        if (objection.isEmpty()) {
            unit.forEach(file -> file.apply(
                    new FileEvent.Requested(
                            waivers(file, action),
                            Objects.requireNonNull(run.wishes().stamp())),
                    ports.now()));
        }
        return objection;
    }

    private static Set<Waiver> waivers(LedgerFile file, Action action) {
        Set<Waiver> waivers = EnumSet.of(Waiver.ASKED);
        waivers.addAll(file.waivers());
        if (file.cause() == FileCause.RESTORED && action == Action.LOAD_NEW_ROWS) {
            waivers.add(Waiver.CHECKED);
        } else if (file.cause() == FileCause.PUBLISHED && action == Action.LOAD_NEW_ROWS) {
            waivers.add(Waiver.PUBLISHED);
        } else if (action == Action.LOAD_GOOD_ROWS) {
            waivers.add(Waiver.GOOD_ROWS);
        } else if (action == Action.LOAD_ANYWAY) {
            waivers.addAll(
                    file.cause() == FileCause.BLOCKED ? Set.of(Waiver.ANYWAY, Waiver.BESIDE) : Set.of(Waiver.ANYWAY));
        }
        return waivers;
    }

    /** Such a retry works from the rows in the store, so it needs neither the file nor the project as it is now. */
    private boolean finishes(LedgerFile file, Action action) {
        return action == Action.RETRY && ports.projects().find(file.project()).isPresent() && abandoned.has(file);
    }

    private void check(LedgerFile file, Action action) {
        storage.fromTransaction(() -> askedBy(file)
                        .findAny()
                        .map(run -> underWay(file, run))
                        .or(() -> finishes(file, action) ? Optional.empty() : objection(file, action)))
                .ifPresent(why -> {
                    throw new ConflictException(why);
                });
    }

    private Stream<Run> askedBy(LedgerFile file) {
        return storage.runs().open(file.project()).stream()
                .filter(run -> run.wishes().action() != null && run.subject().contains(file.id()));
    }

    private static String underWay(LedgerFile file, Run run) {
        return "Run " + run.id() + " already has an action for " + file.name() + ". Wait for it, or cancel it.";
    }

    /** Why the ledger does not allow the action. */
    private Optional<String> objection(LedgerFile file, Action action) {
        String is = file.name() + " is " + file.state().word();
        boolean postponed = file.state() == State.WAITING && file.run() != null && file.retryAt() != null;
        if (action == Action.DISMISS) {
            return unless(
                    postponed || file.state() == State.REFUSED || file.state() == State.HELD,
                    "Only a refused or held file can be dismissed; " + is + ".");
        }
        if (ports.projects().find(file.project()).isEmpty()) {
            return Optional.of("The project " + file.project() + " has been deleted.");
        }
        if (action == Action.WITHDRAW) {
            return unless(file.state() == State.LOADED, "Only a loaded file can be withdrawn; " + is + ".")
                    .or(() -> unless(
                            !history.of(file).loads().isEmpty(),
                            file.name() + " can no longer be withdrawn: retention has removed run " + file.run()
                                    + ", which knew where its rows went."));
        }
        Optional<InputFile> input = history.input(file.feed());
        return unless(
                        file.state() != State.LOADED && file.state() != State.LOADING,
                        is + " already. To load it again, withdraw it first.")
                .or(() -> unless(
                        !file.ignored() && (file.state() != State.WAITING || postponed),
                        file.name() + " cannot be loaded now. " + file.reason()))
                .or(() -> unless(input.isPresent(), "The project no longer has the input " + file.operator() + "."))
                .or(() -> replaced(file, action, input.orElseThrow()))
                .or(() -> unless(file.location() != null, gone(file)))
                .or(() -> unsuited(file, action, input.orElseThrow()));
    }

    /** A later file of its name has loaded. Only a file that was never read can then be asked to stand beside it. */
    private Optional<String> replaced(LedgerFile file, Action action, InputFile input) {
        boolean beside = action == Action.LOAD_ANYWAY
                && !Boolean.TRUE.equals(input.supersede())
                && file.cause() != FileCause.REPLACED
                && file.state() != State.WITHDRAWN;
        return history.latestOfName(file.feed(), file.name())
                .filter(latest -> FeedHistory.cameLater(latest, file) && !beside)
                .filter(latest -> action == Action.LOAD_ANYWAY
                        || file.cause() == FileCause.REPLACED
                        || history.grownFrom(file).isEmpty())
                .map(latest ->
                        file.name() + ": " + FeedHistory.replacedBy(latest).reason());
    }

    /** Why the action would not change what keeps the file from loading. */
    private Optional<String> unsuited(LedgerFile file, Action action, InputFile input) {
        FileCause cause = file.cause();
        List<Load> lastLoads = effects.lastLoads(FileUnit.around(file, storage.files()));
        boolean rowsRemain = cause == FileCause.ROWS_REMAIN;
        String because = file.name() + " is " + file.state().word() + ". " + file.reason();
        return switch (action) {
            case LOAD_NEW_ROWS ->
                unless(
                        history.grownFrom(file).isPresent()
                                && cause != FileCause.BLOCKED
                                && file.state() != State.REFUSED
                                && file.state() != State.WAITING
                                && cause != FileCause.CHANGED,
                        file.name() + " has no new rows that can be loaded.");
            case LOAD_GOOD_ROWS ->
                unless(
                        file.state() != State.HELD
                                && !rowsRemain
                                && lastLoads.stream().anyMatch(load -> effects.badRows(load) > 0),
                        "It was not refused for bad rows. " + because);
            case RETRY ->
                unless(
                        !rowsRemain && (!LASTING.contains(cause) || (cause != FileCause.GREW && savedSince(file))),
                        "Reading it again would not change this. " + because);
            case LOAD_ANYWAY ->
                unless(
                        (file.state() == State.HELD || file.state() == State.SKIPPED || rowsRemain)
                                && (cause != FileCause.BLOCKED
                                        || file.grewFrom() != null
                                        || (Boolean.TRUE.equals(input.supersede())
                                                && history.latestOfName(file.feed(), file.name())
                                                        .isPresent())),
                        "Loading it anyway would not change this. " + because);
            case DISMISS, WITHDRAW -> Optional.empty();
        };
    }

    private boolean savedSince(LedgerFile file) {
        int version = ports.projects().find(file.project()).orElseThrow().version();
        return storage.runs()
                .of(file)
                .filter(run -> run.projectVersion() == version)
                .isEmpty();
    }

    private Stamp stampNow(LedgerFile file) {
        try {
            return Stamp.of(pickups.of(file).folder().resolve(Objects.requireNonNull(file.location())))
                    .orElseThrow(() -> new ConflictException(gone(file)));
        } catch (IOException | InvalidException e) {
            throw new ConflictException(file.name() + " cannot be read: " + Faults.explain(e));
        }
    }

    private static String gone(LedgerFile file) {
        return file.name() + " is no longer where Filebus left it. Drop it in the folder again.";
    }

    private static Optional<String> unless(boolean allowed, String objection) {
        return allowed ? Optional.empty() : Optional.of(objection);
    }
}
