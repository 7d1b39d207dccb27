package io.filebus.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** A port on loopback that asks each client for a certificate, notes what came of the handshake, and hangs up. */
public final class TlsListener implements AutoCloseable {
    public static final String NO_CERTIFICATE = "no certificate";
    public static final String REFUSED = "the client refused";

    private final SSLServerSocket socket;
    private final List<String> clients = new CopyOnWriteArrayList<>();

    public TlsListener(KeyStore keys, String password) throws IOException, GeneralSecurityException {
        var own = KeyManagerFactory.getInstance("PKIX");
        own.init(keys, password.toCharArray());
        var context = SSLContext.getInstance("TLS");
        context.init(own.getKeyManagers(), new TrustManager[] {new AnyClient()}, null);
        socket = (SSLServerSocket)
                context.getServerSocketFactory().createServerSocket(0, 5, InetAddress.getLoopbackAddress());
        socket.setWantClientAuth(true);
        Thread.ofPlatform().daemon().start(this::listen);
    }

    private void listen() {
        while (!socket.isClosed()) {
            try (var client = (SSLSocket) socket.accept()) {
                client.startHandshake();
                clients.add(client.getSession().getPeerPrincipal().getName());
            } catch (SSLPeerUnverifiedException e) {
                clients.add(NO_CERTIFICATE);
            } catch (IOException e) {
                clients.add(REFUSED);
            }
        }
    }

    public int port() {
        return socket.getLocalPort();
    }

    /** Waits for the first client. Its certificate's subject, {@link #NO_CERTIFICATE} or {@link #REFUSED}. */
    public String firstClient() {
        Feed.soon().until(() -> !clients.isEmpty());
        return clients.getFirst();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private static final class AnyClient implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
