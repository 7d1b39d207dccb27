package io.filebus.run.pickup;

import io.filebus.connection.Site;
import io.filebus.folder.Digests;
import io.filebus.folder.Folder;
import io.filebus.folder.Stamp;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.LedgerFile.Waiver;
import io.filebus.ledger.Load;
import io.filebus.operator.Flow;
import io.filebus.project.Documents;
import io.filebus.project.Parameters;
import io.filebus.run.Execution;
import io.filebus.run.Leases;
import io.filebus.run.Memory;
import io.filebus.run.load.FileInput;
import io.filebus.run.load.Loading;
import io.filebus.run.load.Recovery;
import io.filebus.store.Ledger;
import io.filebus.store.Namesakes;
import io.filebus.store.RunStore;
import io.filebus.store.Store;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds claimed files against the ledger by their content, and begins a load for each that is new. */
@ApplicationScoped
public class Screening {
    private static final int MOST_CRASHES = 8;

    /** From this size on, a file's digest takes long enough to be worth a thread. */
    private static final long LARGE_BYTES = 16 << 20;

    @Resource
    private ManagedExecutorService threads;

    @Inject
    private Store store;

    @Inject
    private Ledger ledger;

    @Inject
    private Namesakes namesakes;

    @Inject
    private RunStore runs;

    @Inject
    private Leases leases;

    @Inject
    private Memory memory;

    @Inject
    private Site site;

    @Inject
    private Recovery recovery;

    /**
     * Gives each file either a load or its outcome. It stops early, leaving the rest claimed, at a file whose outcome
     * depends on an earlier one of the group, and after one that the others must wait for.
     */
    List<Loading> screen(Execution execution, Flow flow, Pickup pickup, List<LedgerFile> group) {
        Map<Long, Change> verdicts = new LinkedHashMap<>();
        List<String> failures = new ArrayList<>();
        List<Found> found = new ArrayList<>();
        Set<String> met = new HashSet<>();
        for (LedgerFile file : group) {
            execution.lease().check();
            Optional<Found> one = look(flow, pickup, file, verdicts, failures);
            if (one.isEmpty()
                    ? Turns.orderMatters(pickup.input(), flow)
                    : !met.add(one.get().sha256()) || !met.add(file.name())) {
                break;
            }
            one.ifPresent(found::add);
        }
        var repeats = new Repeats(pickup, flow, found, ledger, namesakes, runs);
        List<Found> admitted = new ArrayList<>();
        for (Found one : found) {
            try {
                repeats.objection(one)
                        .ifPresentOrElse(verdict -> verdicts.put(one.file().id(), verdict), () -> admitted.add(one));
            } catch (IOException e) {
                unreadable(one.file(), e, verdicts, failures);
            }
        }

        var opener = new FileInput.Opener(
                pickup.input(),
                memory.layout(execution.project().name(), pickup.input()).orElse(null),
                site.encodingHint(execution.parameters().fill(pickup.input().connection())),
                pickup.marker().orElse(null));
        Map<Long, Load> interrupted = recovery.interrupted(execution);
        List<Loading> loadings = new ArrayList<>();
        leases.fenced(execution.lease(), run -> {
            Instant now = store.now();
            // The record of a file that is to load learns its digest with its outcome.
            List<Found> identified = found.stream()
                    .filter(one -> verdicts.containsKey(one.file().id())
                            || !one.stamp().equals(one.file().stamp()))
                    .toList();
            Set<Long> changing = new HashSet<>(verdicts.keySet());
            identified.forEach(one -> changing.add(one.file().id()));
            Map<Long, LedgerFile> files = ledger.byId(changing);
            for (Found one : identified) {
                LedgerFile file = Objects.requireNonNull(files.get(one.file().id()));
                file.identify(one.stamp(), one.sha256());
            }
            verdicts.forEach((id, verdict) -> verdict.apply(Objects.requireNonNull(files.get(id)), now));
            failures.forEach(run::fail);
            for (Found one : admitted) {
                loadings.add(begin(
                        execution,
                        opener,
                        one,
                        repeats,
                        interrupted.get(one.file().id()),
                        now));
            }
        });
        return loadings;
    }

    private Optional<Found> look(
            Flow flow, Pickup pickup, LedgerFile file, Map<Long, Change> verdicts, List<String> failures) {
        if (file.crashes() >= MOST_CRASHES) {
            String why =
                    "Set aside: Filebus broke down " + file.crashes() + " times while reading it. The log may say why.";
            verdicts.put(file.id(), (record, now) -> record.become(State.HELD, why, now));
            failures.add(file.name() + ": " + why);
            return Optional.empty();
        }
        try {
            Path path = pickup.folder().resolve(Objects.requireNonNull(file.location()));
            Stamp stamp = Stamp.of(path).orElse(null);
            if (stamp == null && !Files.isDirectory(pickup.folder().base())) {
                throw new NoSuchFileException(pickup.folder().base().toString());
            } else if (stamp == null) {
                verdicts.put(file.id(), LedgerFile::vanish);
                failures.add(file.name() + " was gone before it could be read.");
            } else if (file.present() && !stamp.equals(file.stamp())) {
                verdicts.put(file.id(), (record, now) -> record.unsettle(stamp, now));
                if (file.waiver() != Waiver.NONE) {
                    failures.add(file.name() + " is still being written.");
                }
            } else {
                // A load into tables is never resumed. Any other needs a stamp that no writer can forge to be bound by.
                boolean later = stamp.size() >= LARGE_BYTES
                        && (flow.hasTables() || stamp.changedNanos() != 0)
                        && !Repeats.arePossible(pickup, file, stamp.size(), ledger);
                return Optional.of(new Found(file, path, stamp, later ? null : Digests.of(path, stamp.size())));
            }
        } catch (IOException e) {
            unreadable(file, e, verdicts, failures);
        }
        return Optional.empty();
    }

    private static void unreadable(
            LedgerFile file, IOException fault, Map<Long, Change> verdicts, List<String> failures) {
        verdicts.put(file.id(), (record, now) -> Claims.postpone(record, fault, now));
        failures.add(file.name() + " cannot be read: " + Folder.explain(fault));
    }

    /** Resumes the load that an earlier worker began, if all that it was bound to is still the same. */
    private Loading begin(
            Execution execution,
            FileInput.Opener opener,
            Found one,
            Repeats repeats,
            @Nullable Load earlier,
            Instant now) {
        LedgerFile file = one.file();
        Parameters parameters = execution
                .parameters()
                .with(Map.of(
                        opener.input().pathParameter(),
                        Documents.JSON.createValue(one.path().toString())));
        JsonObject values = parameters.json();
        String binding = Digests.of(Objects.toString(one.sha256(), one.stamp().toString())
                + execution.project().version()
                + values
                + opener.digest()
                + file.waiver());
        Load load = earlier;
        if (load == null || !load.binding().equals(binding)) {
            if (load != null) {
                recovery.discard(load.id());
            }
            load = new Load(
                    execution.run(),
                    new Load.Subject(opener.input().name(), file.id(), file.name(), one.sha256(), binding),
                    values,
                    now);
            repeats.superseded(file).map(LedgerFile::id).ifPresent(load::supersede);
            store.add(load);
        }
        long allowed = file.waiver() == Waiver.GOOD_ROWS
                ? Long.MAX_VALUE
                : opener.input().rejectsAllowed();
        var loading =
                new Loading(load, opener.of(file, one.path(), one.stamp(), load.startedAt()), parameters, allowed);
        if (one.sha256() == null) {
            loading.expectDigest(
                    threads.submit(() -> Digests.of(one.path(), one.stamp().size())));
        }
        return loading;
    }
}
