package io.filebus.runtime;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;

/** Something that every node does again and again, on an EJB timer. A round that fails is logged, and the next follows. */
public record Chore(String name, Duration every, Work work) {
    /** One round. */
    public interface Work {
        void run() throws IOException, SQLException;
    }
}
