package io.filebus.server;

import io.filebus.testing.Database;
import io.filebus.testing.Server;

class UpgradeH2IT extends UpgradeContract {
    @Override
    Database storeOf(Server server) {
        return new Database("store", "jdbc:h2:file:" + server.home().resolve("store/filebus"), "filebus", "filebus");
    }
}
