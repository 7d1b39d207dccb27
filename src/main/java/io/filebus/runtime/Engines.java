package io.filebus.runtime;

import io.filebus.connection.Site;
import io.filebus.engine.Engine;
import io.filebus.engine.Ports;
import io.filebus.ledger.ProjectMemory;
import io.filebus.memory.Budget;
import io.filebus.pickup.Pickups;
import io.filebus.store.JpaStorage;
import io.filebus.store.ProjectStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;

/** Gives the engine its ports, and the application its one engine. */
@ApplicationScoped
public class Engines {
    @Produces
    @Singleton
    Budget budget() {
        return Budget.ofHeap(Runtime.getRuntime().maxMemory());
    }

    @Produces
    @Singleton
    Engine engine(JpaStorage storage, ProjectStore projects, Site site, ServerHost host, Clock clock, Budget budget) {
        return new Engine(new Ports(storage, projects, site, host, clock, budget));
    }

    @Produces
    ProjectMemory memory(Engine engine) {
        return engine.memory();
    }

    @Produces
    Pickups pickups(Engine engine) {
        return engine.pickups();
    }
}
