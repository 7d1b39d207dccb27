package io.filebus.engine;

import io.filebus.ledger.FileRecords;
import io.filebus.ledger.LedgerFile;
import io.filebus.pickup.FeedOrder;
import io.filebus.project.InputFile;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One file, with its record for each input that reads it, in the order of their flows. They share one outcome. */
record FileUnit(List<LedgerFile> records) {
    /** In the feed's order. */
    static List<FileUnit> of(List<LedgerFile> files, InputFile orderedBy) {
        return files.stream().collect(Collectors.groupingBy(LedgerFile::unit)).entrySet().stream()
                .map(unit -> new FileUnit(unit.getValue().stream()
                        .sorted(Comparator.comparingInt(file -> unit.getKey().indexOf(file.id())))
                        .toList()))
                .sorted(Comparator.comparing(FileUnit::first, FeedOrder.ofFiles(orderedBy)))
                .toList();
    }

    /** The file's record and those that were read with it and are in the same state. */
    static FileUnit around(LedgerFile file, FileRecords ledger) {
        Map<Long, LedgerFile> all = file.unit().size() == 1 ? Map.of() : ledger.byId(file.unit());
        return new FileUnit(file.unit().stream()
                .map(id -> id == file.id() ? file : all.get(id))
                .filter(other -> other != null && other.state() == file.state())
                .toList());
    }

    LedgerFile first() {
        return records.getFirst();
    }

    List<Long> ids() {
        return records.stream().map(LedgerFile::id).toList();
    }
}
