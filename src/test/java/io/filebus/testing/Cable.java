package io.filebus.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.IORunnable;

/** A loopback port that leads to another. While it is cut, nothing passes and neither side is told, as on a real network. */
public final class Cable implements AutoCloseable {
    private final ServerSocket near = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final int far;
    private final AtomicLong carried = new AtomicLong();
    private volatile CompletableFuture<Boolean> whole = CompletableFuture.completedFuture(true);

    public Cable(int far) throws IOException {
        this.far = far;
        inBackground(() -> {
            while (!near.isClosed()) {
                Socket client = near.accept();
                inBackground(() -> connect(client));
            }
        });
    }

    /** The address, with this cable's port in place of the far one. */
    public String onto(String address) {
        return address.replace(":" + far, ":" + near.getLocalPort());
    }

    /** The bytes that have passed, in both directions. */
    public long carried() {
        return carried.get();
    }

    public void cut() {
        whole = new CompletableFuture<>();
    }

    public void mend() {
        whole.complete(true);
    }

    private void connect(Socket client) throws IOException {
        try (client;
                var server = new Socket(InetAddress.getLoopbackAddress(), far)) {
            inBackground(() -> carry(server, client));
            carry(client, server);
        }
    }

    private void carry(Socket from, Socket to) throws IOException {
        try (to) {
            to.setTcpNoDelay(true);
            var bytes = new byte[8192];
            for (int count = from.getInputStream().read(bytes);
                    whole.join() && count > 0;
                    count = from.getInputStream().read(bytes)) {
                to.getOutputStream().write(bytes, 0, count);
                carried.addAndGet(count);
            }
        }
    }

    static void inBackground(IORunnable work) {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                work.run();
            } catch (IOException e) {
                // The other side has closed.
            }
        });
    }

    @Override
    public void close() throws IOException {
        mend();
        near.close();
    }
}
