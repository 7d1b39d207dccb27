package io.filebus.database;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Optional;
import javax.net.SocketFactory;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * Makes the sockets of PostgreSQL's driver, which finds this class by its name. The driver's own {@code abort} closes the
 * TLS layer, and that waits for a write which the server is not taking. Closing the plain socket does not.
 */
public final class PostgresSockets extends SocketFactory {
    private static final ThreadLocal<@Nullable Socket> LATEST = new ThreadLocal<>();

    /** Often enough that no firewall forgets the connection of a long query, and that a lost one shows in minutes. */
    public static final int KEEP_ALIVE_SECONDS = 15;

    /** The socket of the connection that this thread has just made, if that is one to PostgreSQL. */
    public static Optional<Socket> takeLatest() {
        Optional<Socket> latest = Optional.ofNullable(LATEST.get());
        LATEST.remove();
        return latest;
    }

    @Override
    public Socket createSocket() throws IOException {
        var socket = new Socket();
        if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, KEEP_ALIVE_SECONDS);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, KEEP_ALIVE_SECONDS);
        }
        LATEST.set(socket);
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return getDefault().createSocket(host, port);
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        return getDefault().createSocket(host, port, local, localPort);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return getDefault().createSocket(host, port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        return getDefault().createSocket(host, port, local, localPort);
    }
}
