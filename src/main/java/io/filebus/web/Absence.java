package io.filebus.web;

import jakarta.servlet.http.HttpSession;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Tells how long a person has been away. The container cannot, since it takes a page that refreshes itself for them. */
final class Absence {
    private static final String LAST_SEEN = Absence.class.getName();
    /** The id of the polls in {@code <fb:live>} and {@code <fb:awake>}. */
    private static final String REFRESH = "poll:refresh";

    private Absence() {}

    /** Takes note of a request, and says whether it is a refresh in a session that would have timed out without them. */
    static boolean isOverlong(HttpSession session, @Nullable String source, Instant now) {
        if (REFRESH.equals(source) && session.getAttribute(LAST_SEEN) instanceof Instant seen) {
            return seen.plusSeconds(session.getMaxInactiveInterval()).isBefore(now);
        }
        session.setAttribute(LAST_SEEN, now);
        return false;
    }
}
