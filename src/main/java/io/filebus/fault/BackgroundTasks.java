package io.filebus.fault;

import io.filebus.home.Node;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** The same background work for each project apart, so that one which fails or hangs holds up no other. */
public final class BackgroundTasks {
    private final Map<String, BackgroundTask> tasks = new ConcurrentHashMap<>();
    private final String name;
    private final Node node;
    private final Consumer<String> work;

    /** {@code work} is given a project's name. */
    public BackgroundTasks(String name, Node node, Consumer<String> work) {
        this.name = name;
        this.node = node;
        this.work = work;
    }

    public void start(Set<String> projects, Executor threads) {
        for (String project : projects) {
            tasks.computeIfAbsent(
                            project,
                            none -> new BackgroundTask(name + " of " + project, node, () -> work.accept(project)))
                    .start(threads);
        }
    }
}
