package io.filebus.engine;

import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.bus.Reject;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.RejectRecords;
import io.filebus.ledger.RejectedRow;
import io.filebus.output.HeldException;
import io.filebus.read.Correction;
import io.filebus.read.ReadSettings;
import io.filebus.read.Readings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.StringUtils;

/** What the stored rejects of a file say about its records, by their numbers: which are corrected, and which did not load. */
final class StoredRejects {
    /** Where a record starts: the entry of an archive, or "", and the line. */
    private record Start(String entry, long line) {
        static Start of(String file, long line) {
            return new Start(StringUtils.substringAfter(file, "!"), line);
        }
    }

    private final Map<Long, Correction> corrections = new HashMap<>();

    /** By replay, in their order: one record may be a reject of several loads, and its last correction counts. */
    private final Map<Long, Map<Long, Correction>> replayed = new TreeMap<>();

    private final Map<Long, Correction> asked = new HashMap<>();
    private final Map<Long, Long> unloaded = new HashMap<>();

    /** By replay, the line that was then cut off. The sender has since completed it, which ends its correction. */
    private final Map<Long, Long> completedLines = new HashMap<>();

    /**
     * @param loads all that have committed, also those that were withdrawn, whose corrections still hold
     * @param chosen the ids of the rejects that are being replayed
     * @param records those of the file, one for each time that it grew
     * @param settings read it without corrections
     */
    StoredRejects(
            RejectRecords store,
            List<Load> loads,
            Set<Long> chosen,
            List<LedgerFile> records,
            Path path,
            ReadSettings settings)
            throws IOException {
        for (Load replay : loads) {
            for (LedgerFile record : records) {
                if (Objects.equals(replay.amends(), record.id())
                        && Objects.equals(replay.file(), record.id())
                        && record.fingerprint().isPresent()
                        && record.fingerprint().get().lineGoesOnIn(path)
                        && record.fingerprint().get().isStartOf(path)) {
                    completedLines.put(replay.id(), record.lastLine());
                }
            }
        }
        for (Load load :
                loads.stream().filter(each -> each.counts().rejected() > 0).toList()) {
            List<RejectedRow> unnumbered = new ArrayList<>();
            for (List<RejectedRow> some = store.ofLoad(load.id(), 0);
                    !some.isEmpty();
                    some = store.ofLoad(load.id(), some.getLast().id())) {
                for (RejectedRow row : some) {
                    if (row.record() == Reject.UNKNOWN) {
                        unnumbered.add(row);
                    } else {
                        add(load, row, row.record(), chosen);
                    }
                }
            }
            if (!unnumbered.isEmpty()) {
                number(unnumbered, () -> Readings.open(path, settings))
                        .forEach((row, number) -> add(load, row, number, chosen));
            }
        }
        replayed.values()
                .forEach(some -> some.forEach(
                        (number, correction) -> corrections.merge(number, correction, StoredRejects::overlay)));
    }

    private void add(Load load, RejectedRow row, long number, Set<Long> chosen) {
        if (row.corrected()) {
            if (!Objects.equals(
                    completedLines.get(row.replayLoad()), row.reject().line())) {
                replayed.computeIfAbsent(Objects.requireNonNull(row.replayLoad()), none -> new HashMap<>())
                        .merge(number, row.correction(), StoredRejects::overlay);
            }
        } else if (row.replayLoad() == null && load.state() == Load.State.LOADED) {
            unloaded.put(number, row.id());
            if (chosen.contains(row.id())) {
                asked.put(number, row.correction());
            }
        }
    }

    private static Correction overlay(Correction under, Correction over) {
        Map<String, String> cells = new HashMap<>(under.cells());
        cells.putAll(over.cells());
        return new Correction(cells, over.plain());
    }

    /** A reject is the only record on its line, or else the one in its turn among those that the reader rejects there. */
    private static Map<RejectedRow, Long> number(List<RejectedRow> rows, IOSupplier<Portions> file) throws IOException {
        Map<Start, List<RejectedRow>> wanted = rows.stream()
                .collect(Collectors.groupingBy(
                        row -> Start.of(row.reject().file(), row.reject().line())));
        Map<Start, List<Long>> good = new HashMap<>();
        Map<Start, List<Long>> bad = new HashMap<>();
        try (Portions portions = file.get()) {
            long first = 0;
            for (Portion portion = portions.next(); portion != null; portion = portions.next()) {
                int[] places = portion.places();
                for (int row = 0; row < places.length; row++) {
                    var start = Start.of(portion.block().file(), portion.block().line(row));
                    if (wanted.containsKey(start)) {
                        good.computeIfAbsent(start, none -> new ArrayList<>()).add(first + places[row]);
                    }
                }
                for (Reject reject : portion.rejects()) {
                    bad.computeIfAbsent(Start.of(reject.file(), reject.line()), none -> new ArrayList<>())
                            .add(first + reject.record());
                }
                first += portion.records();
            }
        }
        Map<RejectedRow, Long> numbers = new HashMap<>();
        wanted.forEach((start, there) -> {
            List<Long> found = bad.getOrDefault(start, good.getOrDefault(start, List.of()));
            if (found.size() != there.size()) {
                throw HeldException.blocked(
                        "Line " + start.line() + " has several rows, and it is not known which of them was rejected."
                                + " Withdraw the file and load it again.");
            }
            for (int at = 0; at < there.size(); at++) {
                numbers.put(there.get(at), found.get(at));
            }
        });
        return numbers;
    }

    /** Those that have loaded. */
    Map<Long, Correction> corrections() {
        return corrections;
    }

    /** With those that are being replayed. */
    Map<Long, Correction> correctionsWanted() {
        Map<Long, Correction> all = new HashMap<>(corrections);
        asked.forEach((number, correction) -> all.merge(number, correction, StoredRejects::overlay));
        return all;
    }

    BitSet unloaded() {
        var numbers = new BitSet();
        unloaded.keySet().forEach(number -> numbers.set(Math.toIntExact(number)));
        return numbers;
    }

    boolean isAsked(long number) {
        return asked.containsKey(number);
    }

    /** The ids of the rejects that did not load before, that nobody is replaying, and that are not among these. */
    List<Long> acceptedUnasked(BitSet stillBad) {
        return unloaded.entrySet().stream()
                .filter(reject -> !isAsked(reject.getKey()) && !stillBad.get(Math.toIntExact(reject.getKey())))
                .map(Map.Entry::getValue)
                .toList();
    }
}
