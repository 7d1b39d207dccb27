package io.filebus.read;

import io.filebus.bus.BusColumn;
import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.bus.RefusedException;
import io.filebus.detect.Sheets;
import io.filebus.format.Source;
import io.filebus.format.workbook.Workbook;
import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.read.Fitting.Fit;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the sources of one file in turn. The first gives the columns, which the others must have too. */
final class FileReading implements Reading {
    private static final int MOST_NOTES = 200;

    private final List<Source> sources;
    private final ReadSettings settings;
    private final ReadSettings later;
    private final Fit fit;
    private final Set<String> notes = new LinkedHashSet<>();
    private final List<List<String>> footer = new ArrayList<>();
    private final Set<String> leftOut = new LinkedHashSet<>();
    private final Corrections corrections;
    private final List<ShownNumbers> shown;
    private Entry entry;
    private @Nullable ParallelRead parts;
    private int index;
    private boolean ended;
    private boolean hadRows;
    private volatile double progress;

    FileReading(List<Source> entries, ReadSettings settings) throws IOException {
        this.settings = settings;
        this.corrections = new Corrections(settings.corrections());
        try {
            this.sources = withSheets(entries, settings, notes);
            this.fit = Widening.first(sources, settings);
            this.later = settings.withLearned(withProvedEncoding(Expectation.lasting(fit.layout())));
            this.shown = ShownNumbers.of(fit.layout(), settings);
            this.entry = open(fit);
        } catch (RefusedException e) {
            throw Expectation.advised(e, settings.layout());
        }
    }

    @Override
    public @Nullable Portion next() throws IOException {
        try {
            while (!ended) {
                Portion portion = entry.next();
                if (portion != null) {
                    hadRows = true;
                    return portion;
                }
                note(entry.notes());
                footer.addAll(entry.footer());
                leftOut.addAll(entry.leftOut());
                progress = (index + 1.0) / sources.size();
                ended = index + 1 == sources.size();
                if (!ended) {
                    entry.close();
                    entry = open(Plans.of(sources.get(++index), later));
                }
            }
            return null;
        } catch (RefusedException e) {
            throw Expectation.advised(named(sources.get(index), sources, e), settings.layout());
        }
    }

    @Override
    public List<BusColumn> columns() {
        return Layouts.busColumns(settings.forValues(fit.layout()));
    }

    @Override
    public List<String> keptAsText() {
        return Layouts.rowColumns(fit.layout()).stream()
                .filter(settings::keepsAsText)
                .map(Column::name)
                .toList();
    }

    @Override
    public Layout layout() {
        return fit.layout();
    }

    /** What was learned before stays. A file without rows shows no types. */
    @Override
    public Layout learned() {
        Layout before = Objects.requireNonNullElse(settings.learned(), Layout.UNKNOWN);
        boolean showsNothing = (ended && !hadRows) || fit.lasting().equals(Layout.UNKNOWN);
        return showsNothing ? before : fit.lasting();
    }

    @Override
    public List<String> notes() {
        Set<String> all = new LinkedHashSet<>(notes);
        all.addAll(parts == null ? List.of() : parts.notes());
        all.addAll(sources.size() == 1 ? entry.notes() : List.of());
        shown.forEach(column -> column.note().ifPresent(all::add));
        return List.copyOf(all);
    }

    @Override
    public List<String> leftOut() {
        Set<String> all = new LinkedHashSet<>(leftOut);
        all.addAll(parts == null ? List.of() : parts.leftOut());
        all.addAll(entry.leftOut());
        return List.copyOf(all);
    }

    @Override
    public List<List<String>> footer() {
        return parts == null ? List.copyOf(footer) : parts.footer();
    }

    @Override
    public @Nullable String header() {
        return entry.header();
    }

    @Override
    public double progress() {
        return progress;
    }

    @Override
    public List<Portions> split(int ways) throws IOException {
        if (ways > 1
                && settings.corrections().isEmpty()
                && settings.emission() == Emission.ROWS
                && sources.getFirst() instanceof Source.Plain plain) {
            parts = ParallelRead.of(plain, fit.layout(), entry, done -> progress = done);
        }
        return parts == null ? List.of(this) : parts.streams(ways);
    }

    @Override
    public void close() throws IOException {
        entry.close();
    }

    /** Under a glob, the sheets of each workbook take its place. */
    private static List<Source> withSheets(List<Source> entries, ReadSettings settings, Set<String> notes)
            throws IOException {
        if (settings.emission() != Emission.ROWS
                || !Workbook.isGlob(Layouts.format(settings.layout()).sheet())) {
            return entries;
        }
        Layout expected = Expectation.of(settings.layout(), settings.learned());
        List<Source> sheets = new ArrayList<>();
        for (Source entry : entries) {
            try {
                sheets.addAll(Sheets.matching(entry, expected, settings.encodingHint(), notes::add));
            } catch (RefusedException e) {
                throw named(entry, entries, e);
            }
        }
        return sheets;
    }

    /** An entry that is all ASCII settles no encoding for the others. */
    private Layout withProvedEncoding(Layout layout) {
        String encoding = Layouts.format(fit.lasting()).encoding();
        return new Layout(Layouts.format(layout).withEncoding(encoding), layout.columns());
    }

    private Entry open(Fit next) throws IOException {
        Source source = sources.get(index);
        if (!Layouts.busColumns(next.layout()).equals(Layouts.busColumns(fit.layout()))) {
            throw new RefusedException(
                    "Its columns are not those of " + sources.getFirst().name() + ".");
        }
        note(next.notes());
        boolean streamed =
                source instanceof Source.Plain && !Layouts.format(next.layout()).has(Trait.SHEETS);
        var opened = new Entry(streamed ? metered(source) : source, next.layout(), settings);
        opened.rows().watch(shown);
        if (!settings.corrections().isEmpty()) {
            opened.rows().correct(corrections);
        }
        return opened;
    }

    private void note(Collection<String> more) {
        String prefix = sources.size() == 1 ? "" : sources.get(index).name() + ": ";
        more.stream().limit(Math.max(0, MOST_NOTES - notes.size())).forEach(note -> notes.add(prefix + note));
    }

    /** The refusal with the name of its entry, where there are several. */
    static RefusedException named(Source source, List<Source> sources, RefusedException refusal) {
        return sources.size() == 1
                ? refusal
                : new RefusedException(source.name() + ": " + refusal.getMessage(), refusal);
    }

    private Source metered(Source source) throws IOException {
        double size = Math.max(1, Files.size(source.file()));
        return source.metered(count -> progress = Math.clamp(count / size, progress, 1));
    }
}
