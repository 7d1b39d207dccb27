package io.filebus.store;

import io.filebus.home.Node;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.sql.SQLException;

/** Keeps the embedded store's file near the size of its content. */
@ApplicationScoped
public class Compaction {
    private final StoreFile file = new StoreFile();
    private final Node node;

    @Inject
    Compaction(Node node) {
        this.node = node;
    }

    public void round() throws SQLException {
        if (node.hasEmbeddedStore()) {
            // The pool would not let H2's own connection be seen.
            try (var connection = node.unpooledStore().getConnection()) {
                file.compact(connection);
            }
        }
    }

    @PreDestroy
    void stop() {
        file.release();
    }
}
