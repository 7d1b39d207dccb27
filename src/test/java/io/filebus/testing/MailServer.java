package io.filebus.testing;

import static io.filebus.testing.Cable.inBackground;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.commons.io.IOUtils;

/** GreenMail on loopback with the user {@code alerts}, behind two ports that insist on encryption with the given key. */
public final class MailServer implements AutoCloseable {
    private final GreenMail mail = new GreenMail(new ServerSetup(0, "127.0.0.1", ServerSetup.PROTOCOL_SMTP));
    private final ServerSocket tls = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
    private final ServerSocket starttls = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
    private final SSLContext context;
    private volatile boolean offersStarttls = true;

    public MailServer(SSLContext context, String password) throws IOException {
        this.context = context;
        mail.start();
        mail.setUser("alerts@example.com", "alerts", password);
        listen(tls);
        listen(starttls);
    }

    public void stopOfferingStarttls() {
        offersStarttls = false;
    }

    /** GreenMail's own, whose certificate nobody trusts. */
    public int untrustedPort() {
        return mail.getSmtp().getPort();
    }

    public int tlsPort() {
        return tls.getLocalPort();
    }

    public int starttlsPort() {
        return starttls.getLocalPort();
    }

    public List<String> subjects() {
        return Stream.of(mail.getReceivedMessages())
                .map(letter -> Server.unchecked(letter::getSubject))
                .toList();
    }

    private void listen(ServerSocket port) {
        inBackground(() -> {
            while (!port.isClosed()) {
                Socket client = port.accept();
                inBackground(() -> relay(client));
            }
        });
    }

    private void relay(Socket client) throws IOException {
        try (client;
                var server = new Socket(InetAddress.getLoopbackAddress(), untrustedPort())) {
            if (client.getLocalPort() == starttlsPort()) {
                say(client, hear(server));
                hear(client);
                say(client, offersStarttls ? "250-test\r\n250 STARTTLS" : "250 test");
                if (!"STARTTLS".equals(hear(client))) {
                    return;
                }
                say(client, "220 Go on");
            }
            Socket secure = context.getSocketFactory().createSocket(client, null, true);
            inBackground(() -> IOUtils.copy(server.getInputStream(), secure.getOutputStream()));
            IOUtils.copy(secure.getInputStream(), server.getOutputStream());
        }
    }

    /** Each side waits for an answer after its line, so nothing more is read. */
    private static String hear(Socket from) throws IOException {
        return new BufferedReader(new InputStreamReader(from.getInputStream(), US_ASCII)).readLine();
    }

    private static void say(Socket to, String line) throws IOException {
        to.getOutputStream().write((line + "\r\n").getBytes(US_ASCII));
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(tls, starttls);
        mail.stop();
    }
}
