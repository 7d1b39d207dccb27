package io.filebus.alert;

import io.filebus.bus.Word;
import io.filebus.home.Node;
import io.filebus.store.Incident;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.UUID;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What an alert says, and the body of a webhook's call.
 *
 * @param id stays the same if it is sent again
 * @param text the subject and the link, for chat services. Like the subject, it holds nothing from a file.
 */
public record Notice(
        String id,
        Event event,
        @Nullable Long incident,
        @Nullable String project,
        Incident.@Nullable Kind kind,
        int count,
        String subject,
        String message,
        String link,
        String text,
        Instant at) {
    private static final int LONGEST_MESSAGE = 2000;

    /** Why it is sent. */
    public enum Event implements Word {
        OPENED,
        RECOVERED,
        TEST
    }

    public static Notice of(Event event, Incident incident, Instant now, Node node) {
        String subject = "[Filebus] " + (event == Event.RECOVERED ? "Recovered: " : "") + incident.project() + ": "
                + incident.kind().headline();
        String link = address(node) + page(incident);
        String message = StringUtils.abbreviate(incident.message(), LONGEST_MESSAGE);
        return new Notice(
                UUID.randomUUID().toString(),
                event,
                incident.id(),
                incident.project(),
                incident.kind(),
                incident.troubles(),
                subject,
                message,
                link,
                subject + " " + link,
                now);
    }

    static Notice test(String asker, Instant now, Node node) {
        String subject = "[Filebus] Test";
        String link = address(node) + "/";
        return new Notice(
                UUID.randomUUID().toString(),
                Event.TEST,
                null,
                null,
                null,
                1,
                subject,
                asker + " is testing the alerts.",
                link,
                subject + " " + link,
                now);
    }

    /** The text of an e-mail. */
    String letter() {
        return (event == Event.RECOVERED ? "This is over:\n\n" : "") + message
                + (count > 1 ? "\n\nThere were " + (count - 1) + " more like it." : "") + "\n\n" + link + "\n";
    }

    private static String page(Incident incident) {
        if (incident.file() != null) {
            return "/file.xhtml?id=" + incident.file();
        }
        return incident.run() != null
                ? "/run.xhtml?id=" + incident.run()
                : "/project.xhtml?name=" + URLEncoder.encode(incident.project(), StandardCharsets.UTF_8);
    }

    private static String address(Node node) {
        return node.environment()
                .get("PUBLIC_URL")
                .map(url -> StringUtils.stripEnd(url, "/"))
                .orElseGet(() -> node.address(reachable(node.options().host())));
    }

    private static String reachable(String host) {
        try {
            return InetAddress.getByName(host).isAnyLocalAddress()
                    ? InetAddress.getLocalHost().getHostName()
                    : host;
        } catch (UnknownHostException e) {
            return "localhost";
        }
    }
}
