package io.filebus.database;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.operator.Rig;
import io.filebus.testing.Database;
import org.junit.jupiter.api.Test;

class H2TargetsTest extends TargetsContract {
    @Override
    Database newDatabase() {
        return Database.h2();
    }

    @Test
    void loadsJsonAsADocumentInAnotherSchema() throws Exception {
        db.execute("CREATE SCHEMA feeds", "CREATE TABLE feeds.t (j JSON)");

        rig.load(Rig.table(", 'schema': 'Feeds'"), Rig.block("j String", "{\"a\":1}"));

        assertThat(db.rows("SELECT j FROM feeds.t")).containsExactly("{\"a\":1}");
    }
}
