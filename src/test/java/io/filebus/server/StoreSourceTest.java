package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.h2.engine.Engine;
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
}
