package io.filebus.store;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.PersistenceException;
import jakarta.transaction.TransactionalException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class StoreFaultTest {
    private static Exception failedCommit(String state) {
        return new TransactionalException("commit", new SQLException("no", state));
    }

    @Test
    void tellsAnOutageFromADuplicateAndFromOtherFaults() {
        assertThat(StoreFault.of(failedCommit("23505")).map(StoreFault::status)).hasValue(409);
        assertThat(StoreFault.of(failedCommit("25006")).map(StoreFault::status)).hasValue(503);
        assertThat(StoreFault.of(new PersistenceException(new SQLException("no connection"))))
                .hasValue(StoreFault.UNAVAILABLE);
        assertThat(StoreFault.of(failedCommit("22021"))).isEmpty();
        assertThat(StoreFault.of(new PersistenceException("a wrong query"))).isEmpty();
        assertThat(StoreFault.of(new SQLException("of a target", "23505"))).isEmpty();
    }
}
