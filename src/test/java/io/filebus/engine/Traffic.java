package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Seeded files for a feed that loads the bus and a table, and the proof that each was loaded whole and once. Row
 * {@code n} of file {@code f} has the id {@code f} and the quantity {@code n}.
 */
final class Traffic {
    private final Random random;
    private final Feed feed;
    private final Database target;
    private final List<Integer> sizes = new ArrayList<>();
    private final Set<Integer> bad = new HashSet<>();

    Traffic(Server server, Database target, Random random) {
        this.random = random;
        this.target = target;
        target.execute("create table stock (id bigint, qty bigint)");
        feed = new Feed(server)
                .watched(Feed.COLUMNS, Feed.BUS, Feed.table(server.rest().connect(target), "stock", ""));
    }

    Feed feed() {
        return feed;
    }

    /** Mostly small files, which share commits; some of several blocks; and now and then one whose last row is bad. */
    void drop(int files) {
        for (int i = 0; i < files; i++) {
            int id = sizes.size();
            sizes.add(random.nextInt(6) == 0 ? random.nextInt(5_000, 40_000) : random.nextInt(1, 50));
            String rows = IntStream.rangeClosed(1, sizes.get(id))
                    .mapToObj(row -> id + "," + row + "\n")
                    .collect(Collectors.joining());
            if (random.nextInt(12) == 0) {
                bad.add(id);
            }
            feed.drop(id + ".csv", "id,qty\n" + rows + (bad.contains(id) ? id + ",x\n" : ""));
        }
    }

    /** At any moment, the table has all of a file's rows or none. */
    void assertNoPartInTheTable() {
        assertThat(wholeFiles()).containsAll(inTable());
    }

    /** Once things have come to rest: every good file is in both outputs once, and every file is accounted for. */
    void assertAllOnce(Rest rest) {
        Feed.soon()
                .atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofSeconds(1))
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(feed.tree()).containsExactlyInAnyOrderElementsOf(archive()));
        assertThat(inTable()).containsExactlyInAnyOrderElementsOf(wholeFiles());
        Map<Integer, LongSummaryStatistics> onBus = rest.get(feed.path("/rows"))
                .ok()
                .body()
                .lines()
                .map(line -> line.split("\\D+", -1))
                .collect(Collectors.groupingBy(
                        row -> Integer.valueOf(row[1]), Collectors.summarizingLong(row -> Long.parseLong(row[2]))));
        assertThat(onBus.entrySet())
                .map(file -> file.getKey() + " " + file.getValue().getCount() + " "
                        + file.getValue().getSum())
                .containsExactlyInAnyOrderElementsOf(wholeFiles());
        assertThat(rest.get(feed.path("/files?limit=1000000")).array())
                .filteredOn(file -> !file.getString("state").equals("skipped"))
                .map(file -> file.getString("name") + " " + file.getString("state"))
                .containsExactlyInAnyOrderElementsOf(
                        ids().map(id -> id + ".csv " + (bad.contains(id) ? "refused" : "loaded"))
                                .toList());
    }

    String summary() {
        return sizes.size() + " files (" + bad.size() + " refused), "
                + ids().filter(id -> !bad.contains(id)).mapToLong(sizes::get).sum() + " rows";
    }

    private Stream<Integer> ids() {
        return IntStream.range(0, sizes.size()).boxed();
    }

    private List<String> archive() {
        return ids().flatMap(id -> bad.contains(id)
                        ? Stream.of("failed/" + id + ".csv", "failed/" + id + ".csv.reason.txt")
                        : Stream.of("processed/" + id + ".csv"))
                .toList();
    }

    private List<String> wholeFiles() {
        return ids().filter(id -> !bad.contains(id))
                .map(id -> id + " " + sizes.get(id) + " " + sizes.get(id) * (sizes.get(id) + 1L) / 2)
                .toList();
    }

    private List<String> inTable() {
        return target.rows("select concat_ws(' ', id, count(*), sum(qty)) from stock group by id");
    }
}
