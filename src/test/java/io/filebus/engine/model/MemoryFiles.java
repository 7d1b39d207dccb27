package io.filebus.engine.model;

import io.filebus.folder.Stamp;
import io.filebus.ledger.AfterReadStep;
import io.filebus.ledger.Feed;
import io.filebus.ledger.FileRecords;
import io.filebus.ledger.FileWarning;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Run;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The queries of {@code store.Ledger}. */
record MemoryFiles(MemoryStorage store) implements FileRecords {
    private List<LedgerFile> where(Predicate<LedgerFile> wanted) {
        return store.select(LedgerFile.class, wanted);
    }

    private List<LedgerFile> where(Feed feed, Predicate<LedgerFile> wanted) {
        return where(file -> file.feed().equals(feed) && wanted.test(file));
    }

    private List<LedgerFile> loaded(Feed feed, Predicate<LedgerFile> wanted) {
        return where(feed, file -> file.state() == LedgerFile.State.LOADED && wanted.test(file));
    }

    private static Instant actionAt(LedgerFile file) {
        return (Instant) Entities.get(file.action(), "at");
    }

    @Override
    public LedgerFile get(long id) {
        return store.get(LedgerFile.class, id);
    }

    @Override
    public Map<Long, LedgerFile> byId(Collection<Long> ids) {
        return where(file -> ids.contains(file.id())).stream().collect(Collectors.toMap(LedgerFile::id, file -> file));
    }

    @Override
    public List<LedgerFile> inState(Feed feed, LedgerFile.State state) {
        return where(feed, file -> file.state() == state);
    }

    @Override
    public Map<Long, String> namesInState(Feed feed, LedgerFile.State state) {
        return inState(feed, state).stream().collect(Collectors.toMap(LedgerFile::id, LedgerFile::name));
    }

    @Override
    public List<Place> loadedAfter(Feed feed, long id) {
        return loaded(feed, file -> file.id() > id).stream()
                .map(file -> new Place(
                        file.id(),
                        file.name(),
                        file.orderTime().orElse(file.stamp().modified()),
                        file.seenAt(),
                        file.grewFrom()))
                .toList();
    }

    @Override
    public List<LedgerFile> claimedBy(Run run) {
        return where(file -> file.state() == LedgerFile.State.LOADING && Objects.equals(file.run(), run.id()));
    }

    @Override
    public Map<String, LedgerFile> presentAt(Feed feed, Collection<String> locations) {
        return where(feed, file -> file.present() && locations.contains(file.location())).stream()
                .collect(Collectors.toMap(LedgerFile::location, file -> file, (one, other) -> other));
    }

    @Override
    public List<LedgerFile> at(Collection<String> locations) {
        return where(file -> file.location() != null && locations.contains(file.location()));
    }

    @Override
    public Map<String, Stamp> atRest(Feed feed) {
        return where(
                        feed,
                        file -> file.present()
                                && !file.ignored()
                                && file.state().settled())
                .stream()
                .filter(file -> file.action().stage() != AfterReadStep.Stage.PENDING)
                .collect(Collectors.toMap(LedgerFile::location, LedgerFile::stamp, (one, other) -> other));
    }

    @Override
    public List<String> ignoredLocations(Feed feed) {
        return where(feed, LedgerFile::ignored).stream()
                .map(LedgerFile::location)
                .toList();
    }

    @Override
    public Set<String> destinations(Feed feed) {
        return where(file -> file.action().stage() == AfterReadStep.Stage.PENDING).stream()
                .map(file -> file.action().destination())
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    @Override
    public List<LedgerFile> blocking(Feed feed) {
        return where(feed, LedgerFile::blocking);
    }

    @Override
    public List<LedgerFile> loadedWith(Feed feed, Collection<String> digests) {
        return loaded(feed, file -> digests.contains(file.sha256()));
    }

    @Override
    public List<String> loadedOfSize(Feed feed, long size) {
        return loaded(feed, file -> file.stamp().size() == size).stream()
                .map(LedgerFile::name)
                .toList();
    }

    @Override
    public Map<String, LedgerFile> latestLoaded(Feed feed, Collection<String> names) {
        return loaded(feed, file -> names.contains(file.name())).stream()
                .sorted(Comparator.comparing(LedgerFile::run).thenComparing(LedgerFile::loadId))
                .collect(Collectors.toMap(LedgerFile::name, file -> file, (earlier, later) -> later));
    }

    @Override
    public List<LedgerFile> laterCopies(LedgerFile file) {
        return where(
                file.feed(),
                other -> other.name().equals(file.name())
                        && !other.seenAt().isBefore(file.seenAt())
                        && other.id() != file.id()
                        && (other.grewFrom() != null
                                || Objects.toString(file.sha256(), "").equals(other.sha256())));
    }

    @Override
    public List<Feed> withRetriesDue(Instant now) {
        return where(file -> file.state() == LedgerFile.State.WAITING && file.retryAt() != null).stream()
                .filter(file -> !file.retryAt().isAfter(now))
                .map(LedgerFile::feed)
                .distinct()
                .toList();
    }

    @Override
    public List<Archived> archived(AfterReadStep.Stage stage, Instant from, Instant to) {
        return where(file -> file.action().stage() == stage
                        && !actionAt(file).isBefore(from)
                        && !actionAt(file).isAfter(to)
                        && ((file.location() != null && !file.location().equals(file.name()))
                                || file.action().original() != null))
                .stream()
                .map(Archived::of)
                .toList();
    }

    @Override
    public List<LedgerFile> withAction(AfterReadStep.Stage stage, Instant until) {
        return where(file -> file.action().stage() == stage && !actionAt(file).isAfter(until)).stream()
                .sorted(Comparator.comparing(MemoryFiles::actionAt))
                .toList();
    }

    @Override
    public List<FileWarning> warnings(String project) {
        return store.select(FileWarning.class, any -> true);
    }
}
