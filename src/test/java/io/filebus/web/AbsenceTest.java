package io.filebus.web;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.servlet.http.HttpSession;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AbsenceTest {
    private final Map<Object, Object> attributes = new HashMap<>();
    private final HttpSession session = (HttpSession) Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {HttpSession.class},
            (proxy, method, arguments) -> switch (method.getName()) {
                case "getAttribute" -> attributes.get(arguments[0]);
                case "setAttribute" -> attributes.put(arguments[0], arguments[1]);
                case "getMaxInactiveInterval" -> 3600;
                default -> throw new UnsupportedOperationException(method.getName());
            });

    private boolean endsAt(int minute, String source) {
        return Absence.isOverlong(session, source, Instant.EPOCH.plus(Duration.ofMinutes(minute)));
    }

    @Test
    void onlyAPersonKeepsASessionAlive() {
        assertThat(endsAt(0, null)).isFalse();
        assertThat(endsAt(30, "live:dismiss")).isFalse();
        assertThat(endsAt(89, "poll:refresh")).isFalse();
        assertThat(endsAt(91, "poll:refresh")).isTrue();
    }
}
