package io.filebus.engine.model;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Counts what the histories did, and how much of what people asked for came about. */
final class Tally {
    private final Map<String, Integer> counts = new TreeMap<>();
    private final Map<String, Integer> asked = new TreeMap<>();
    private final Map<String, Integer> succeeded = new TreeMap<>();

    void count(String what) {
        counts.merge(what, 1, Integer::sum);
    }

    void outcome(String action, boolean success) {
        asked.merge(action, 1, Integer::sum);
        succeeded.merge(action, success ? 1 : 0, Integer::sum);
    }

    int countOf(String what) {
        return counts.getOrDefault(what, 0);
    }

    /** 0 for an action that nobody asked for. */
    double successShare(String action) {
        return succeeded.getOrDefault(action, 0) / (double) asked.getOrDefault(action, 1);
    }

    @Override
    public String toString() {
        var text = new StringBuilder();
        counts.forEach((what, count) -> text.append(String.format(Locale.ROOT, "%9d %s%n", count, what)));
        asked.forEach((action, count) -> text.append(String.format(
                Locale.ROOT, "%9d asked for %s, and %.0f%% succeeded%n", count, action, 100 * successShare(action))));
        return text.toString();
    }
}
