package io.filebus.ledger;

import io.filebus.folder.Stamp;
import io.filebus.ledger.AfterReadStep.Stage;
import io.filebus.ledger.LedgerFile.State;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The ledger: a record for each file that an input has seen. */
public interface FileRecords {
    /** Enough of a record to put it in the feed's order. */
    record Place(
            long id,
            String name,
            Instant time,
            Instant seenAt,
            @Nullable Long grewFrom) {}

    /** Where a file was put, and its stamp then. Only its original may be left. */
    record Archived(
            long id, Feed feed, @Nullable String location, Stamp stamp, AfterReadStep.@Nullable Original original) {
        public static Archived of(LedgerFile file) {
            return new Archived(
                    file.id(),
                    file.feed(),
                    file.location(),
                    file.stamp(),
                    file.action().original());
        }
    }

    /** A {@link NotFoundException} if there is none. */
    LedgerFile get(long id);

    /** Those that still exist. */
    Map<Long, LedgerFile> byId(Collection<Long> ids);

    List<LedgerFile> inState(Feed feed, State state);

    /** The names of the records in a state, by id. */
    Map<Long, String> namesInState(Feed feed, State state);

    /** The next loaded records with ids above the given one, by id. Empty after the last. */
    List<Place> loadedAfter(Feed feed, long id);

    /** The records in the state loading whose run this is. */
    List<LedgerFile> claimedBy(Run run);

    /** The records that a scan of these locations should find, by location. */
    Map<String, LedgerFile> presentAt(Feed feed, Collection<String> locations);

    /** The records of any feed with one of these locations, also those that no scan finds. */
    List<LedgerFile> at(Collection<String> locations);

    default List<LedgerFile> at(String location) {
        return at(List.of(location));
    }

    /** The stamps of the present files that are settled, not ignored and owed no after-read action, by location. */
    Map<String, Stamp> atRest(Feed feed);

    List<String> ignoredLocations(Feed feed);

    /** The locations that pending actions of the project are about to move files to. */
    Set<String> destinations(Feed feed);

    /** The refused records that later files wait for. */
    List<LedgerFile> blocking(Feed feed);

    /** The loaded records that have one of these digests. */
    List<LedgerFile> loadedWith(Feed feed, Collection<String> digests);

    /** The names of the loaded records of this size. */
    List<String> loadedOfSize(Feed feed, long size);

    /** For each of the names, the loaded record whose load was the last. */
    Map<String, LedgerFile> latestLoaded(Feed feed, Collection<String> names);

    /** The other records of its feed and name that were seen no earlier, and either grew from another or have its digest. */
    List<LedgerFile> laterCopies(LedgerFile file);

    /** The feeds with a waiting record whose retry time has come. */
    List<Feed> withRetriesDue(Instant now);

    /** The files that were moved or renamed and are not withdrawn, whose action has this stage and a time in the period. */
    List<Archived> archived(Stage stage, Instant from, Instant to);

    /** Some thousand of the records whose action is at this stage and due by the time, earliest first. */
    List<LedgerFile> withAction(Stage stage, Instant until);

    List<FileWarning> warnings(String project);
}
