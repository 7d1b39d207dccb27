package io.filebus.service;

import io.filebus.bus.RefusedException;
import io.filebus.connection.Site;
import io.filebus.detect.Detector;
import io.filebus.detect.Readers;
import io.filebus.folder.Stamp;
import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.Text;
import io.filebus.format.archive.Archives;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Trait;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.NotFoundException;
import io.filebus.memory.Budget;
import io.filebus.memory.NoMemoryException;
import io.filebus.memory.Share;
import io.filebus.pickup.Pickup;
import io.filebus.pickup.Pickups;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.security.Caller;
import io.filebus.store.Ledger;
import io.filebus.store.LoadStore;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;

/** Lines of the files that were read, as they stand in them. */
@ApplicationScoped
public class Excerpts {
    private static final int LONGEST_LINE = 2_000;

    @Inject
    private Caller caller;

    @Inject
    private Ledger ledger;

    @Inject
    private LoadStore loads;

    @Inject
    private Pickups pickups;

    @Inject
    private Site site;

    @Inject
    private Budget budget;

    /**
     * The wanted lines by their numbers, long ones cut short. Empty if the file is a workbook or not text, was never read,
     * or is gone or changed since.
     *
     * @param name as rows and rejects give it, which in an archive says which entry is meant
     */
    public SortedMap<Long, String> lines(long id, String name, SortedSet<Long> wanted) {
        caller.require(Role.VIEWER);
        SortedMap<Long, String> lines = new TreeMap<>();
        try {
            LedgerFile file = ledger.get(id);
            List<Load> readings = loads.ofFiles(List.of(id));
            if (file.location() == null || readings.isEmpty()) {
                return lines;
            }
            Pickup pickup = pickups.of(file);
            Path path = pickup.folder().resolve(file.location());
            if (Stamp.of(path).filter(file.stamp()::resembles).isEmpty()) {
                return lines;
            }
            Optional<Format> known =
                    readings.getLast().outcome().map(Load.Outcome::layout).map(Layout::format);
            Format stated = Objects.requireNonNullElse(pickup.input().format(), Format.UNKNOWN);
            Optional<Source> source = entry(Archives.entries(path, stated.limitsInForce()), name);
            if (source.isPresent()) {
                Format format = known.isPresent() ? known.get() : detect(source.get(), pickup.input());
                if (format.has(Trait.MARKED_TABLES)) {
                    readRows(source.get(), format, wanted, lines);
                } else if (!format.lacksEncoding()
                        && !format.has(Trait.SHEETS)
                        && !Boolean.FALSE.equals(format.lineFeeds())) {
                    read(source.get(), format, wanted, lines);
                }
            }
        } catch (IOException | RefusedException | NoMemoryException | InvalidException | NotFoundException e) {
            // The ledger says what is wrong with the file. The lines that came before the fault are still good.
        }
        return lines;
    }

    private static Optional<Source> entry(List<Source> entries, String name) {
        return entries.stream()
                .filter(entry -> entries.size() == 1
                        || name.endsWith(entry.name().substring(entry.name().indexOf('!') + 1)))
                .max(Comparator.comparingInt(entry -> entry.name().length()));
    }

    private Format detect(Source source, InputFile input) throws IOException {
        String hint = input.connection().contains("${") ? null : site.encodingHint(input.connection());
        try (Share memory = budget.open()) {
            return memory.call(() -> Detector.detect(source, input.layout(), hint))
                    .format();
        }
    }

    /** A line of a web page is a row of its tables, wherever the markup has its line breaks. */
    private void readRows(Source source, Format format, SortedSet<Long> wanted, Map<Long, String> lines)
            throws IOException {
        try (Share memory = budget.open()) {
            memory.call(() -> {
                try (RecordReader rows = Readers.open(
                        source, format.with(keys -> keys.table(null).allRows(true)), List.of())) {
                    for (var cells = new Cells(); rows.next(cells) && cells.line() <= wanted.last(); ) {
                        if (wanted.contains(cells.line())) {
                            lines.put(
                                    cells.line(),
                                    StringUtils.abbreviate(String.join(" │ ", cells.texts()), "…", LONGEST_LINE));
                        }
                    }
                }
                return lines;
            });
        }
    }

    private static void read(Source source, Format format, SortedSet<Long> wanted, Map<Long, String> lines)
            throws IOException {
        try (var text = new Text(source, format.charset())) {
            char[] chars = new char[Text.BUFFER_SIZE];
            var line = new StringBuilder();
            long number = 1;
            boolean kept = wanted.contains(number);
            char previous = 0;
            for (int count; number <= wanted.last() && (count = text.read(chars)) >= 0; ) {
                for (int i = 0; i < count; previous = chars[i++]) {
                    if (chars[i] == '\r' || (chars[i] == '\n' && previous != '\r')) {
                        if (kept) {
                            lines.put(number, line.toString());
                            line.setLength(0);
                        }
                        kept = wanted.contains(++number);
                    } else if (kept && chars[i] != '\n' && line.length() <= LONGEST_LINE) {
                        line.append(line.length() < LONGEST_LINE ? chars[i] : '…');
                    }
                }
            }
            if (!line.isEmpty() && number <= wanted.last() && text.read(chars) < 0) {
                lines.put(number, line.toString());
            }
        }
    }
}
