package io.filebus.server;

import io.filebus.folder.Digests;
import io.filebus.home.Home;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.commons.lang3.SystemUtils;

/**
 * Names a store, the same on all of its nodes. The name is not stored but follows from when and where the store was
 * created, so that a restored backup or a copied database gets another.
 */
final class Installation {
    private static final int LENGTH = 12;

    private Installation() {}

    static String id(StoreAddress store, Home home) throws StartException {
        try (Connection connection = store.connect()) {
            String created = Sql.texts(connection, "select min(\"installed_on\") from \"" + StoreAddress.HISTORY + "\"")
                    .getFirst();
            String place = store.embedded()
                    ? SystemUtils.getHostName() + " " + home.path()
                    : Sql.texts(
                                    connection,
                                    "select oid || ' ' || current_schema from pg_database where datname = current_database()")
                            .getFirst();
            return Digests.of(created + " " + place).substring(0, LENGTH);
        } catch (SQLException e) {
            throw new StartException("Cannot open the store at " + store, e);
        }
    }
}
