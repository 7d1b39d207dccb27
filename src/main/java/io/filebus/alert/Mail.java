package io.filebus.alert;

import io.filebus.home.Environment;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Sends e-mail through the server that the {@code FILEBUS_SMTP_} variables name. */
public final class Mail {
    private static final String TIMEOUT_MILLIS = "15000";

    private static final String UNTRUSTED =
            ". Have Java trust its certificate, or set FILEBUS_SMTP_SECURITY=none to send in the clear.";

    private Mail() {}

    /** One plain address, with no name beside it. */
    public static boolean isAddress(String text) {
        try {
            var address = new InternetAddress(text, true);
            return !address.isGroup()
                    && address.getAddress().equals(text)
                    && text.chars().noneMatch(Character::isISOControl);
        } catch (AddressException e) {
            return false;
        }
    }

    static void send(Environment environment, String to, Notice notice) throws IOException {
        String host = environment.get("SMTP_HOST").orElseThrow(() -> new IOException("FILEBUS_SMTP_HOST is not set."));
        try {
            var message = new MimeMessage(Session.getInstance(settings(environment, host))) {
                @Override
                protected void updateMessageID() throws MessagingException {
                    setHeader("Message-ID", "<" + notice.id() + "@filebus>");
                }
            };
            message.setFrom(new InternetAddress(environment.get("SMTP_FROM").orElse(to), true));
            message.setRecipient(Message.RecipientType.TO, new InternetAddress(to, true));
            message.setSubject(notice.subject(), StandardCharsets.UTF_8.name());
            message.setHeader(
                    "Date",
                    DateTimeFormatter.RFC_1123_DATE_TIME.format(notice.at().atOffset(ZoneOffset.UTC)));
            message.setHeader("Auto-Submitted", "auto-generated");
            message.setText(notice.letter(), StandardCharsets.UTF_8.name());
            Transport.send(
                    message,
                    environment.get("SMTP_USER").orElse(null),
                    environment.get("SMTP_PASSWORD").orElse(null));
        } catch (MessagingException e) {
            throw new IOException(
                    "The mail server " + host + " did not take it: "
                            + String.valueOf(ExceptionUtils.getRootCause(e).getMessage())
                                    .strip()
                            + (ExceptionUtils.indexOfType(e, SSLException.class) < 0 ? "" : UNTRUSTED),
                    e);
        }
    }

    private static Properties settings(Environment environment, String host) throws IOException {
        Optional<String> security = environment.get("SMTP_SECURITY").map(word -> word.toLowerCase(Locale.ROOT));
        if (security.filter(word -> !word.matches("starttls|tls|none")).isPresent()) {
            throw new IOException(
                    "FILEBUS_SMTP_SECURITY: expected starttls, tls or none, found " + security.get() + ".");
        }
        boolean login = environment.get("SMTP_USER").isPresent();
        boolean tls = security.equals(Optional.of("tls"));
        boolean starttls = security.map("starttls"::equals).orElse(true);
        // A password never travels in the clear unasked.
        boolean insists = login || security.isPresent();
        String port = environment.get("SMTP_PORT").orElse(tls ? "465" : login ? "587" : "25");
        if (!port.matches("\\d{1,5}") || Integer.parseInt(port) > 0xFFFF) {
            throw new IOException("FILEBUS_SMTP_PORT: expected a port, found " + port + ".");
        }
        var settings = new Properties();
        Map.<String, Object>of(
                        "host", host,
                        "port", port,
                        "ssl.enable", tls,
                        "ssl.checkserveridentity", insists,
                        "starttls.enable", starttls,
                        "starttls.required", starttls && insists,
                        "quitwait", false,
                        "connectiontimeout", TIMEOUT_MILLIS,
                        "timeout", TIMEOUT_MILLIS)
                .forEach((key, value) -> settings.setProperty("mail.smtp." + key, value.toString()));
        if (!insists) {
            // Where the clear would do, so does any certificate. Many a company's relay has signed its own.
            settings.setProperty("mail.smtp.ssl.trust", "*");
        }
        return settings;
    }
}
