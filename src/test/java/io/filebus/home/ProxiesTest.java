package io.filebus.home;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
    private static Proxies trusting(String addresses) {
        return Proxies.of(new Environment(Map.of("FILEBUS_TRUSTED_PROXIES", addresses)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                  | 192.0.2.1       | 192.0.2.9                       | 192.0.2.1
            192.0.2.2           | 192.0.2.1       | 192.0.2.9                       | 192.0.2.1
            192.0.2.1           | 192.0.2.1       | 192.0.2.66, 192.0.2.9           | 192.0.2.9
            192.0.2.1,192.0.2.2 | 192.0.2.1       | 192.0.2.66, 192.0.2.9,192.0.2.2 | 192.0.2.9
            192.0.2.1           | 192.0.2.1       | 192.0.2.66, unknown             | 192.0.2.1
            ::1                 | 0:0:0:0:0:0:0:1 | 2001:db8::9                     | 2001:db8:0:0:0:0:0:9
            """)
    void onlyATrustedProxyIsBelieved(String trusted, String peer, String forwarded, String client) {
        assertThat(trusting(trusted).client(peer, List.of(forwarded))).isEqualTo(client);
    }

    @Test
    void aRangeIsRefusedByName() {
        assertThatThrownBy(() -> trusting("192.0.2.0/24")).hasMessageContaining("FILEBUS_TRUSTED_PROXIES");
    }
}
