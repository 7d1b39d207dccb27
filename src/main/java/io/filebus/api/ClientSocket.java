package io.filebus.api;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.annotation.WebFilter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.lang3.reflect.MethodUtils;

/**
 * Tells whether a caller who waits has closed the connection. Jakarta Servlet has no way to ask that, and Payara does not
 * read from a connection until its request is answered. So this reads from Payara's socket.
 */
final class ClientSocket {
    private static final String ATTRIBUTE = ClientSocket.class.getName();
    private static final List<String> WAY_TO_CHANNEL =
            List.of("getUnwrappedCoyoteRequest", "getCoyoteRequest", "getContext", "getConnection", "getChannel");
    private static final long LOOK_EVERY_NANOS = Duration.ofSeconds(1).toNanos();
    private static final int READ_BYTES = 8192;

    /** Gives each request its socket, since a bean sees the request only through a proxy. */
    @WebFilter(urlPatterns = "/api/*", asyncSupported = true)
    public static class Finder implements Filter {
        @Override
        public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
                throws IOException, ServletException {
            request.setAttribute(ATTRIBUTE, (Supplier<ClientSocket>) () -> new ClientSocket(channel(request)));
            chain.doFilter(request, response);
        }
    }

    private final SocketChannel channel;
    private long lookedAt = System.nanoTime();
    private volatile boolean reusable = true;

    private ClientSocket(SocketChannel channel) {
        this.channel = channel;
    }

    static ClientSocket of(ServletRequest request) {
        return (ClientSocket) ((Supplier<?>) request.getAttribute(ATTRIBUTE)).get();
    }

    private static SocketChannel channel(ServletRequest request) {
        if (request instanceof ServletRequestWrapper wrapper) {
            return channel(wrapper.getRequest());
        }
        try {
            Object part = request;
            for (String getter : WAY_TO_CHANNEL) {
                part = MethodUtils.invokeMethod(part, getter);
            }
            return (SocketChannel) part;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This version of Payara keeps a request's socket elsewhere.", e);
        }
    }

    /** It does not wait, and reads at most once a second. */
    boolean closed() {
        if (System.nanoTime() - lookedAt < LOOK_EVERY_NANOS) {
            return false;
        }
        lookedAt = System.nanoTime();
        try {
            int read = channel.read(ByteBuffer.allocate(READ_BYTES));
            reusable = reusable && read == 0;
            return read < 0;
        } catch (IOException e) {
            reusable = false;
            return true;
        }
    }

    /** Not once bytes were taken from it, such as the end of a TLS session or a request that was sent ahead. */
    boolean reusable() {
        return reusable;
    }
}
