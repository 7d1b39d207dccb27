package io.filebus.engine.model;

import io.filebus.ledger.FileCause;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Finds the files for the oracle. The ledger says which are loaded, and under which version. What is in them comes
 * from the sender, and their corrections from the person who typed them.
 */
record StandingFiles(World world, Sender sender, Mender mender) {
    /** In the feed's order. */
    List<StandingFile> now() {
        return find(file -> file.state() == LedgerFile.State.LOADED);
    }

    List<StandingFile> superseded() {
        return find(file -> file.state() == LedgerFile.State.WITHDRAWN && file.cause() == FileCause.REPLACED);
    }

    private List<StandingFile> find(Predicate<LedgerFile> wanted) {
        Map<Long, List<LedgerFile>> byFirstLoad = world.disk.all(LedgerFile.class).stream()
                .filter(wanted)
                .sorted(Comparator.<LedgerFile>comparingInt(
                                file -> sender.content(file.sha256()).size())
                        .thenComparingInt(file -> sender.length(file.sha256())))
                .collect(Collectors.groupingBy(this::firstLoad));
        return byFirstLoad.entrySet().stream()
                .map(file -> of(world.disk.get(Load.class, file.getKey()), file.getValue()))
                .sorted(Oracle.order(world.versions.design(1).settings().byName()))
                .toList();
    }

    private long firstLoad(LedgerFile file) {
        Load load = world.disk.get(Load.class, file.loadId());
        return load.amends() == null ? load.id() : firstLoad(world.disk.get(LedgerFile.class, load.amends()));
    }

    private StandingFile of(Load load, List<LedgerFile> records) {
        Design design = world.versions.design(load.projectVersion());
        Content content = sender.content(records.getLast().sha256());
        for (LedgerFile record : records) {
            if (!content.hasRowsOf(sender.content(record.sha256()))) {
                throw new AssertionError("The ledger takes " + content + " for growth of record " + record.id());
            }
        }
        Set<Long> lineage = new HashSet<>();
        for (LedgerFile record : records) {
            for (Long id = record.id();
                    id != null;
                    id = world.disk.get(LedgerFile.class, id).grewFrom()) {
                lineage.add(id);
            }
        }
        List<Row> rows = Oracle.accepted(design.input(load.operator()), content, mender.corrections(lineage, content));
        return new StandingFile(records, load, design, content, rows);
    }
}
