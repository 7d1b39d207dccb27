package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.h2.engine.Engine;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreSourceTest {
    @Test
    void connectsAgainAfterH2HasLostTrackOfItsOpenStore(@TempDir Path folder) throws Exception {
        String name = folder.toRealPath().resolve("store").toString();
        var address = new StoreAddress("jdbc:h2:file:" + name + ";WRITE_DELAY=0", "filebus", "filebus");
        StoreSource.use(address);
        var source = new StoreSource();
        source.getConnection().createStatement().execute("create table kept as select 7 n");
        var forget = Engine.class.getDeclaredMethod("close", String.class);
        forget.setAccessible(true);
        forget.invoke(null, name);
        assertThatThrownBy(address::open).hasMessageContaining("already in use");

        try (var connection = source.getConnection();
                var rows = connection.createStatement().executeQuery("select n from kept")) {
            assertThat(rows.next()).isTrue();
            assertThat(rows.getInt(1)).isEqualTo(7);
        }
    }

    @Test
    void freesAStatementThatSpinsOnAClosedInstance(@TempDir Path folder) throws Exception {
        StoreSource.use(new StoreAddress("jdbc:h2:file:" + folder.resolve("store"), "filebus", "filebus"));
        var source = new StoreSource();
        var database = ((SessionLocal)
                        source.getConnection().unwrap(JdbcConnection.class).getSession())
                .getDatabase();
        MVStore pages = database.getStore().getMvStore();
        database.shutdownImmediately();
        MVStore.TxCounter version = pages.registerVersionUsage();
        pages.decrementVersionUsageCounter(version);
        pages.decrementVersionUsageCounter(version);
        // Tests run with assertions, under which H2 fails where it would otherwise spin.
        assertThatThrownBy(pages::registerVersionUsage).isInstanceOf(AssertionError.class);
        pages.decrementVersionUsageCounter(version);

        source.getConnection().close();

        assertThat(pages.registerVersionUsage()).isSameAs(version);
    }
}
