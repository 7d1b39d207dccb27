package io.filebus.engine.model;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** Writes files into the folder, and remembers what it wrote. Each move says whether it could be made. */
final class Sender {
    /** A file as it was written. {@code modified} and the digest tell it from all others, wherever it is moved. */
    static final class Drop {
        final String name;
        final Content content;
        final String sha256;
        final Instant modified;

        /** It was written where scans look, so the ledger must learn of it. */
        boolean inSight;

        /** It was overwritten or deleted, and not by Filebus. */
        boolean destroyed;

        /** The archived file that it was written on from, while that was still watched closely. */
        Drop completes;

        /** It was written over an archived file, and does not start with that one. */
        boolean edit;

        Drop(String name, Content content, String sha256, Instant modified) {
            this.name = name;
            this.content = content;
            this.sha256 = sha256;
            this.modified = modified;
        }

        @Override
        public String toString() {
            return name + " of " + modified + " " + content;
        }
    }

    private static final int FIRST_NUMBER = 96;

    /** An archived file is looked at when it reaches this age. */
    private static final Duration LOOK = Duration.ofMinutes(30);

    private final World world;
    private final Dice dice;
    private final Contents contents;
    private final List<Drop> drops = new ArrayList<>();
    private final Map<String, Integer> lengths = new HashMap<>();

    /** New files count up by two, so that a late one finds a number between them. */
    private int number = FIRST_NUMBER;

    Sender(World world) {
        this.world = world;
        this.dice = world.dice;
        this.contents = new Contents(dice);
    }

    List<Drop> drops() {
        return drops;
    }

    Content content(String sha256) {
        return drops.stream()
                .filter(drop -> drop.sha256.equals(sha256))
                .findAny()
                .orElseThrow(() -> new AssertionError("The ledger has loaded bytes that nobody sent: " + sha256))
                .content;
    }

    int length(String sha256) {
        return lengths.getOrDefault(sha256, 0);
    }

    boolean dropNew() throws IOException {
        Content content = contents.fresh(dice.oneIn(6));
        drop("drop", nextName(content), content, world.clock.instant());
        return true;
    }

    /** It comes before a file that was sent earlier, by its time and by its name. Now and then the times are equal. */
    boolean dropLate() throws IOException {
        Optional<Drop> later = dice.pickIfAny(drops);
        int free = later.map(drop -> Oracle.number(drop.name) - 1).orElse(0);
        if (later.isEmpty() || drops.stream().anyMatch(drop -> Oracle.number(drop.name) == free)) {
            return false;
        }
        Content content = contents.fresh(dice.oneIn(6));
        drop(
                "drop late",
                "day" + free + content.extension(),
                content,
                later.get().modified.minusMillis(dice.between(0, 3)));
        return true;
    }

    /** Any content that the name has had, so that A, B, A comes about too. */
    boolean resend() throws IOException {
        Optional<Drop> earlier = earlier();
        if (earlier.isPresent()) {
            Drop drop = earlier.get();
            drop("re-send", drop.name, drop.content, dice.oneIn(4) ? drop.modified : world.clock.instant());
        }
        return earlier.isPresent();
    }

    boolean copy() throws IOException {
        Optional<Drop> earlier = earlier();
        if (earlier.isPresent()) {
            drop("copy", nextName(earlier.get().content), earlier.get().content, world.clock.instant());
        }
        return earlier.isPresent();
    }

    /** Now and then with an older time than the file that it corrects. */
    boolean correct() throws IOException {
        Optional<Drop> earlier = earlier();
        if (earlier.isPresent()) {
            Drop drop = earlier.get();
            Instant time = dice.oneIn(6) ? drop.modified.minusSeconds(100) : world.clock.instant();
            drop("correct", drop.name, contents.corrected(drop.content), time);
        }
        return earlier.isPresent();
    }

    /** Sends a file again with more at its end. Mostly that is the latest file of its name. */
    boolean grow() throws IOException {
        Optional<Drop> earlier = earlier().map(drop -> dice.oneIn(4) ? drop : latestOf(drop.name));

        if (earlier.isPresent()) {
            drop("grow", earlier.get().name, contents.grown(earlier.get().content), world.clock.instant());
        }
        return earlier.isPresent();
    }

    /** Goes on writing a file that Filebus has moved away or renamed. */
    boolean growArchived() throws IOException {
        return rewrite("grow in the archive", archived(), content -> content.zipped() ? null : contents.grown(content));
    }

    /** Corrects a file where it lies. Mostly it is a refused one. */
    boolean editArchived() throws IOException {
        return rewrite("edit in the archive", dice.oneIn(3) ? archived() : filesIn("failed/"), contents::corrected);
    }

    private List<Path> archived() throws IOException {
        List<Path> files = new ArrayList<>(filesIn(""));
        files.removeIf(path -> !path.toString().endsWith(".done"));
        for (String folder : List.of("processed/", "failed/", ".deleting/")) {
            files.addAll(filesIn(folder));
        }
        return files;
    }

    boolean deleteArchived() throws IOException {
        Optional<Path> path = dice.pickIfAny(filesIn("processed/"));
        if (path.isPresent()) {
            destroy(path.get());
            Files.delete(path.get());
            world.story.add("delete " + world.inbox.relativize(path.get()));
        }
        return path.isPresent();
    }

    /** Puts a new file, or a correction of one, where an upload waits for its run. */
    Drop upload(String location) throws IOException {
        Optional<Drop> earlier = earlier().filter(any -> dice.oneIn(2));
        Content content = earlier.map(drop -> dice.oneIn(3) ? drop.content : contents.corrected(drop.content))
                .orElseGet(() -> contents.fresh(false));
        String name = earlier.map(drop -> drop.name).orElseGet(() -> nextName(content));
        Files.createDirectories(world.inbox.resolve(location));
        return write("upload", location + name, name, content, world.clock.instant());
    }

    /** {@code change} gives null for a content that it cannot change. */
    private boolean rewrite(String deed, List<Path> files, UnaryOperator<Content> change) throws IOException {
        Optional<Path> path = dice.pickIfAny(files);
        Drop old = path.isEmpty() ? null : at(path.get()).getLast();
        Content content = old == null ? null : change.apply(old.content);
        if (content != null) {
            Drop drop = write(
                    deed, world.inbox.relativize(path.get()).toString(), old.name, content, world.clock.instant());
            drop.edit = !content.startsWith(old.content);
            boolean watched = old.modified.plus(LOOK).isAfter(drop.modified);
            drop.completes = watched && !drop.edit && !content.equals(old.content) ? old : null;
            world.clock.advance(LOOK);
            world.archiveChanged = true;
        }
        return content != null;
    }

    private List<Path> filesIn(String folder) throws IOException {
        if (!Files.isDirectory(world.inbox.resolve(folder))) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(world.inbox.resolve(folder))) {
            return files.filter(path -> !path.toString().endsWith(".txt"))
                    .sorted()
                    .toList();
        }
    }

    /** Often the last one, so that one file goes through much. */
    private Optional<Drop> earlier() {
        return dice.pickIfAny(drops).map(any -> dice.oneIn(3) ? drops.getLast() : any);
    }

    private Drop latestOf(String name) {
        return drops.stream().filter(drop -> drop.name.equals(name)).toList().getLast();
    }

    private String nextName(Content content) {
        number += 2;
        return "day" + number + content.extension();
    }

    private void drop(String deed, String name, Content content, Instant modified) throws IOException {
        write(deed, name, name, content, modified).inSight = true;
    }

    private Drop write(String deed, String location, String name, Content content, Instant modified)
            throws IOException {
        Path path = world.inbox.resolve(location);
        if (Files.exists(path)) {
            destroy(path);
        }
        byte[] bytes = content.bytes();
        Files.setLastModifiedTime(Files.write(path, bytes), FileTime.from(modified));
        var drop = new Drop(name, content, DigestUtils.sha256Hex(bytes), modified);
        drops.add(drop);
        lengths.put(drop.sha256, bytes.length);
        world.story.add(deed + " " + location + " of " + modified + " " + content);
        return drop;
    }

    private void destroy(Path path) throws IOException {
        at(path).forEach(drop -> drop.destroyed = true);
    }

    /** The drops that a file could be. There are several if it was sent again with its old time. */
    List<Drop> at(Path path) throws IOException {
        String sha256 = DigestUtils.sha256Hex(Files.readAllBytes(path));
        Instant modified = Files.getLastModifiedTime(path).toInstant();
        return drops.stream()
                .filter(drop -> drop.sha256.equals(sha256) && drop.modified.equals(modified))
                .toList();
    }
}
