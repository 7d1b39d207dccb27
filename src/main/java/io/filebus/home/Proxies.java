package io.filebus.home;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The reverse proxies of {@code FILEBUS_TRUSTED_PROXIES}, the only callers whose word on a client's address counts. */
public record Proxies(Set<String> addresses) {
    private static final Pattern FOUR_NUMBERS =
            Pattern.compile("((25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}(25[0-5]|2[0-4]\\d|1?\\d?\\d)");

    /** Throws {@link IllegalArgumentException} if an entry is no IP address. */
    public static Proxies of(Environment environment) {
        return new Proxies(Stream.of(
                        StringUtils.split(environment.get("TRUSTED_PROXIES").orElse(""), ", "))
                .map(entry -> address(entry)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "FILEBUS_TRUSTED_PROXIES takes IP addresses, separated by commas; found " + entry)))
                .collect(Collectors.toUnmodifiableSet()));
    }

    /** The nearest hop that is no trusted proxy. What it claims of earlier hops could be anything. */
    public String client(String peer, List<String> forwardedFor) {
        String client = address(peer).orElse(peer);
        for (String hop :
                List.of(StringUtils.split(String.join(",", forwardedFor), ", ")).reversed()) {
            Optional<String> earlier = address(hop);
            if (!addresses.contains(client) || earlier.isEmpty()) {
                break;
            }
            client = earlier.get();
        }
        return client;
    }

    /** An IP address in its one spelling. Brackets keep the JDK from looking anything else up as a name. */
    private static Optional<String> address(String text) {
        try {
            return Optional.of(InetAddress.getByName(FOUR_NUMBERS.matcher(text).matches() ? text : "[" + text + "]")
                    .getHostAddress());
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }
}
