package io.filebus.home;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Passes the {@link Node} from the launcher to what Payara creates. Only the CDI producer and the broker's resource
 * adapter, which is outside CDI, read it; all other code is given the node.
 */
public final class LaunchedNode {
    private static volatile @Nullable Node node;

    private LaunchedNode() {}

    public static void set(Node launched) {
        node = launched;
    }

    public static Node get() {
        return Objects.requireNonNull(node, "The application runs only under filebus serve");
    }
}
