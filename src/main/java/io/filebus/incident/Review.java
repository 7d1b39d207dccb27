package io.filebus.incident;

import io.filebus.store.Incident;
import io.filebus.store.Incident.Kind;
import io.filebus.store.Incident.Trouble;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Sorts the troubles that a project has now among its incidents. It changes nothing. */
final class Review {
    /** A trouble that begins within this time of another of its kind joins that one's incident. */
    static final Duration NEAR = Duration.ofHours(1);

    private final Map<Incident, List<Trouble>> known = new LinkedHashMap<>();
    private final List<List<Trouble>> fresh = new ArrayList<>();

    Review(List<Incident> unclosed, List<Trouble> troubles) {
        unclosed.forEach(incident -> known.put(incident, new ArrayList<>()));
        Map<Kind, List<Trouble>> latest = new EnumMap<>(Kind.class);
        for (Trouble trouble :
                troubles.stream().sorted(Comparator.comparing(Trouble::since)).toList()) {
            List<Trouble> group = among(trouble, incident -> incident.spans(trouble.since(), Duration.ZERO))
                    .or(() ->
                            among(trouble, incident -> !incident.dismissed() && incident.spans(trouble.since(), NEAR)))
                    .or(() -> Optional.ofNullable(latest.get(trouble.kind()))
                            .filter(last -> !last.getLast().since().plus(NEAR).isBefore(trouble.since())))
                    .orElseGet(() -> {
                        fresh.add(new ArrayList<>());
                        latest.put(trouble.kind(), fresh.getLast());
                        return fresh.getLast();
                    });
            group.add(trouble);
        }
    }

    private Optional<List<Trouble>> among(Trouble trouble, Predicate<Incident> takes) {
        return known.keySet().stream()
                .filter(incident -> incident.kind() == trouble.kind() && takes.test(incident))
                .findFirst()
                .map(known::get);
    }

    /** The troubles that each incident has now, oldest first; perhaps none. */
    Map<Incident, List<Trouble>> known() {
        return known;
    }

    /** The troubles of each incident that is yet to be opened. */
    List<List<Trouble>> fresh() {
        return fresh;
    }
}
