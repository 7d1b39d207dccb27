package io.filebus.service;

import io.filebus.engine.Engine;
import io.filebus.home.Node;
import io.filebus.runtime.Health;
import io.filebus.runtime.Stopping;
import io.filebus.runtime.Timers;
import io.filebus.security.Accounts;
import io.filebus.security.DirectoryUsers;
import io.filebus.trigger.Demo;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import jakarta.ejb.DependsOn;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;

/** Sets the application going once it is deployed. */
@Singleton
@Startup
@DependsOn("Timers")
public class Start {
    @Inject
    private Node node;

    @Inject
    private Accounts accounts;

    @Inject
    private Engine engine;

    @Inject
    private Demo demo;

    @Inject
    private Chores chores;

    @Inject
    private Timers timers;

    @Inject
    private DirectoryUsers directory;

    @Inject
    private Health health;

    @Inject
    private Stopping stopping;

    @PostConstruct
    @TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
    void start() {
        directory.configure(node.environment());
        accounts.createFirst(node);
        engine.leases().expireOwn();
        if (node.options().demo()) {
            demo.install(node);
        } else {
            node.announce("Folder connections go under "
                    + node.environment().fileRoots(node.home()).getFirst());
        }

        health.start();
        health.checks().stream()
                .filter(check -> !check.up())
                .forEach(check -> node.announce("Runs wait for the " + check.name() + ". " + check.detail()));
        stopping.watch();
        chores.all().forEach(timers::repeat);
        node.markStarted();
    }

    /** Also called when a later part of the deployment fails. */
    @PreDestroy
    @TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
    void stop() {
        node.markStopping();
    }
}
