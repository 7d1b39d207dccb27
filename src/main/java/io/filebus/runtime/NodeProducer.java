package io.filebus.runtime;

import io.filebus.home.LaunchedNode;
import io.filebus.home.Node;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;

/** Makes the launcher's {@link Node} injectable. */
@Dependent
public class NodeProducer {
    @Produces
    Node node() {
        return LaunchedNode.get();
    }
}
