package io.filebus.engine.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Loads files in the plainest way: once each, whole, in order. It uses none of Filebus's code. */
final class Oracle {
    private Oracle() {}

    /** The rows that an input accepts from a file. */
    static List<Row> accepted(Design.Input input, Content content, Map<Content.Spot, Map<String, String>> corrections) {
        List<Row> accepted = new ArrayList<>();
        for (int entry = 0; entry < content.entries().size(); entry++) {
            List<Row> rows = content.entries().get(entry);
            Set<String> keys = new HashSet<>();
            for (int at = 0; at < rows.size(); at++) {
                Row row = rows.get(at).with(corrections.getOrDefault(content.spot(entry, at), Map.of()));
                if (row.qty().matches("-?\\d+") && (keys.add(row.id()) || !input.unique())) {
                    accepted.add(row);
                    if (input.branches().stream()
                            .anyMatch(branch -> through(branch, accepted).isEmpty())) {
                        accepted.removeLast();
                    }
                }
            }
        }
        return accepted;
    }

    /** What a branch gives to its output. Empty if one of the rows is bad on the way. */
    static Optional<List<Row>> through(Design.Branch branch, List<Row> rows) {
        Optional<List<Row>> result = Optional.of(rows);
        for (Step step : branch.steps()) {
            result = result.flatMap(step::apply);
        }
        return result.filter(branch.sink()::fits);
    }

    /** What an output holds after these files, each under the project version that loaded it. */
    static List<Row> expected(String sink, Collection<StandingFile> inOrder) {
        List<Row> held = new ArrayList<>();
        for (StandingFile file : inOrder) {
            for (Design.Branch branch : file.input().branches()) {
                if (branch.sink().name().equals(sink)) {
                    branch.sink().load(held, through(branch, file.rows()).orElseThrow());
                }
            }
        }
        return held;
    }

    /** Whether a longer file has only good rows after those of a shorter one, and every output simply appends them. */
    static boolean onlyAdds(Design design, Content shorter, Content longer) {
        return !shorter.cutOff()
                && design.inputs().stream()
                        .allMatch(input -> !input.hasSink(sink -> !sink.appends())
                                && accepted(input, longer, Map.of()).size() == longer.size());
    }

    /** The feed's order. Each name has one number, which is what {@code orderBy: name} goes by. */
    static Comparator<StandingFile> order(boolean byName) {
        return Comparator.<StandingFile>comparingInt(file -> byName ? number(file.name()) : 0)
                .thenComparing(StandingFile::time)
                .thenComparing(StandingFile::name)
                .thenComparing(file -> file.first().seenAt())
                .thenComparingLong(file -> file.first().id());
    }

    static int number(String name) {
        return Integer.parseInt(name.replaceAll("\\D", ""));
    }
}
