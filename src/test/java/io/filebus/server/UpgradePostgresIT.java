package io.filebus.server;

import io.filebus.testing.Database;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;

class UpgradePostgresIT extends UpgradeContract {
    @Override
    Database storeOf(Server server) {
        Database store = Postgres.shared().database();
        server.withStore(store);
        return store;
    }
}
