package io.filebus.run.pickup;

import io.filebus.folder.Digests;
import io.filebus.folder.Folder;
import io.filebus.folder.Stamp;
import io.filebus.operator.Flow;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.InputFile.Duplicates;
import io.filebus.project.Parameters;
import io.filebus.run.Execution;
import io.filebus.run.Leases;
import io.filebus.run.Memory;
import io.filebus.run.Site;
import io.filebus.run.load.FileInput;
import io.filebus.run.load.Loading;
import io.filebus.run.load.Recovery;
import io.filebus.store.Ledger;
import io.filebus.store.LedgerFile;
import io.filebus.store.LedgerFile.State;
import io.filebus.store.LedgerFile.Waiver;
import io.filebus.store.Load;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Holds claimed files against the ledger by their content, and begins a load for each that is new. */
@ApplicationScoped
public class Screening {
    private static final int MOST_CRASHES = 8;

    /** From this size on, a file's digest takes long enough to be worth a thread. */
    private static final long LARGE_BYTES = 16 << 20;

    /** A file as it is now. Its digest is null if that is to be worked out while it loads. */
    private record Found(
            LedgerFile file,
            Path path,
            Stamp stamp,
            @Nullable String sha256) {}

    /** What the ledger holds against a group: the latest load of each name, and earlier loads of the same bytes. */
    private record Past(Map<String, LedgerFile> latest, Map<String, LedgerFile> twins) {}

    @Resource
    private ManagedExecutorService threads;

    @Inject
    private Store store;

    @Inject
    private Ledger ledger;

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
        Map<Long, BiConsumer<LedgerFile, Instant>> verdicts = new LinkedHashMap<>();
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
        Past past = past(pickup, found);
        List<Found> admitted = new ArrayList<>();
        for (Found one : found) {
            try {
                objection(flow, pickup, one, past)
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
            verdicts.forEach((id, verdict) -> verdict.accept(Objects.requireNonNull(files.get(id)), now));
            failures.forEach(run::fail);
            for (Found one : admitted) {
                loadings.add(begin(
                        execution, opener, one, past, interrupted.get(one.file().id()), now));
            }
        });
        return loadings;
    }

    private Optional<Found> look(
            Flow flow,
            Pickup pickup,
            LedgerFile file,
            Map<Long, BiConsumer<LedgerFile, Instant>> verdicts,
            List<String> failures) {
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
                        && !mayRepeat(pickup, file, stamp);
                return Optional.of(new Found(file, path, stamp, later ? null : Digests.of(path, stamp.size())));
            }
        } catch (IOException e) {
            unreadable(file, e, verdicts, failures);
        }
        return Optional.empty();
    }

    /** If not, nothing before the commit depends on its digest. */
    private boolean mayRepeat(Pickup pickup, LedgerFile file, Stamp stamp) {
        List<String> names = ledger.loadedOfSize(pickup.feed(), stamp.size());
        return pickup.input().duplicates() == Duplicates.LOAD ? names.contains(file.name()) : !names.isEmpty();
    }

    private static void unreadable(
            LedgerFile file,
            IOException fault,
            Map<Long, BiConsumer<LedgerFile, Instant>> verdicts,
            List<String> failures) {
        verdicts.put(file.id(), (record, now) -> Claims.postpone(record, fault, now));
        failures.add(file.name() + " cannot be read: " + Folder.explain(fault));
    }

    private Past past(Pickup pickup, List<Found> found) {
        Map<String, LedgerFile> twins = new HashMap<>();
        Map<String, String> names = new HashMap<>();
        found.forEach(
                one -> names.put(Objects.toString(one.sha256(), ""), one.file().name()));
        ledger.loadedWith(pickup.feed(), names.keySet()).stream()
                .filter(earlier -> !earlier.name().equals(names.get(earlier.sha256())))
                .forEach(earlier -> twins.put(earlier.sha256(), earlier));
        return new Past(ledger.latestLoaded(pickup.feed(), names.values()), twins);
    }

    private Optional<BiConsumer<LedgerFile, Instant>> objection(Flow flow, Pickup pickup, Found one, Past past)
            throws IOException {
        InputFile input = pickup.input();
        LedgerFile latest = past.latest().get(one.file().name());
        LedgerFile twin = past.twins().get(one.sha256());
        if (one.file().waiver() != Waiver.NONE) {
            return Optional.empty();
        }
        if (latest != null && Objects.equals(one.sha256(), latest.sha256())) {
            return Optional.of(skip(input, "A re-send of the file that run " + latest.run() + " loaded."));
        }
        if (latest != null
                && flow.appends()
                && !Boolean.TRUE.equals(input.supersede())
                && GrowthWatch.grew(latest, one.path(), one.stamp())) {
            return Optional.of((file, now) -> GrowthWatch.hold(file, latest, now));
        }
        if (latest != null
                && Boolean.TRUE.equals(input.supersede())
                && flow.hasTables()
                && runs.of(latest).isEmpty()) {
            String why = "The rows of its earlier version cannot be taken back, since retention has removed run "
                    + latest.run() + ". Delete them from the tables yourself, and then load it anyway.";
            return Optional.of((file, now) -> file.become(State.HELD, why, now));
        }
        if (twin == null || input.duplicates() == Duplicates.LOAD) {
            return Optional.empty();
        }
        String same = "The same bytes as " + twin.name() + ", which run " + twin.run() + " loaded";
        if (input.duplicates() == Duplicates.SKIP) {
            return Optional.of(skip(input, same + "."));
        }
        return flow.appends()
                ? Optional.of((file, now) -> file.become(State.HELD, same + ", so its rows would be doubled.", now))
                : Optional.empty();
    }

    private static BiConsumer<LedgerFile, Instant> skip(InputFile input, String why) {
        return (file, now) -> {
            file.become(State.SKIPPED, why, now);
            AfterReads.schedule(file, input, now);
        };
    }

    /** Resumes the load that an earlier worker began, if all that it was bound to is still the same. */
    private Loading begin(
            Execution execution, FileInput.Opener opener, Found one, Past past, @Nullable Load earlier, Instant now) {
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
            LedgerFile latest = past.latest().get(file.name());
            if (latest != null && Boolean.TRUE.equals(opener.input().supersede()) && file.waiver() != Waiver.NEW_ROWS) {
                load.supersede(latest.id());
            }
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
