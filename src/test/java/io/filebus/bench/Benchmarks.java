package io.filebus.bench;

import io.filebus.bench.Shape.Dialect;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;

/** Runs the benchmarks whose names match the argument, or all that give ratios, and prints a table. {@code bin/bench} starts it. */
public final class Benchmarks {
    private static final int ROWS = Integer.getInteger("rows", 2_000_000);

    private final Path data;
    private Server server;
    private TableRaces tables;

    private Benchmarks(Path data) {
        this.data = data;
    }

    public static void main(String[] arguments) throws Exception {
        Pattern wanted = Pattern.compile(arguments.length == 0 ? "(?!soak|pages|transactions).*" : arguments[0]);
        Path data = Files.createTempDirectory("filebus-bench");

        try {
            for (var benchmark : new Benchmarks(data).all().entrySet()) {
                if (wanted.matcher(benchmark.getKey()).matches()) {
                    benchmark.getValue().run();
                }
            }
        } finally {
            PathUtils.deleteDirectory(data);
        }
        System.exit(0);
    }

    private Map<String, Race.Timed> all() {
        Map<String, Race.Timed> all = new LinkedHashMap<>();
        Shape orders = Shape.orders("CSV", ROWS, Dialect.PLAIN);
        Shape fixed = Shape.orders("fixed width", ROWS, Dialect.FIXED);
        all.put("csv", () -> tables().againstCopy(orders));
        all.put("fixed", () -> tables().againstCopy(fixed));
        all.put("narrow", () -> tables().againstCopy(Shape.narrow(ROWS)));
        all.put("wide", () -> tables().againstCopy(Shape.wide(ROWS / 50)));
        all.put("text", () -> tables().againstCopy(Shape.longText(ROWS / 25)));
        all.put("nulls", () -> tables().againstCopy(Shape.sparse(ROWS)));
        all.put(
                "european",
                () -> tables().againstCopy(
                                Shape.orders("decimal commas and day-first dates", ROWS / 2, Dialect.EUROPEAN)));
        all.put("cp1250", () -> tables().againstCopy(Shape.orders("windows-1250", ROWS / 2, Dialect.WINDOWS_1250)));
        all.put("utf16", () -> tables().againstCopy(Shape.orders("UTF-16", ROWS / 2, Dialect.UTF_16)));
        all.put(
                "bad",
                () -> tables().againstCopy(Shape.orders("5% bad rows, each stored", ROWS / 2, Dialect.SOME_BAD)));
        all.put("undetected", () -> tables().withoutLayout(Shape.orders("", ROWS / 2, Dialect.PLAIN)));
        all.put("operators", () -> tables().withOperators(orders));
        all.put("scale", () -> tables().tenTimes(ROWS));
        all.put("small", () -> tables().smallFiles(2_000));
        all.put("amendments", () -> new AmendmentRaces(server()).amendments(ROWS / 2));
        all.put("late", () -> {
            for (String order : List.of("modified", "name")) {
                new AmendmentRaces(server()).lateFiles(order, ROWS / 100);
            }
        });
        all.put("bus", () -> new ServerRaces(server(), data).storedBus(orders));
        all.put("outputs", () -> new OutputRaces(server(), data, ROWS / 20).all());
        all.put("parallel", () -> new ServerRaces(server(), data).parallel(fixed));
        all.put("latency", () -> new ServerRaces(server(), data).latency(orders));
        all.put("sweep", () -> new ServerRaces(server(), data).sweep(100_000, 900_000));
        all.put("transactions", () -> TransactionBenchmark.run(Boolean.getBoolean("statements")));
        all.put("parse", ParseRaces::all);
        all.put("whole", ParseRaces::wholeFiles);
        all.put("predicates", ParseRaces::predicates);
        all.put("commands", () -> ProcessRaces.commands(data));
        all.put("start", () -> ProcessRaces.start(data));
        all.put("pages", () -> PageBenchmark.run(null));
        all.put("pages-postgres", () -> PageBenchmark.run(Postgres.shared().database()));
        all.put("soak", () -> Soak.run(20, null));
        all.put("soak-overload", () -> OverloadSoak.run(Integer.getInteger("minutes", 30)));
        all.put("soak-postgres", () -> Soak.run(4, Postgres.shared().database()));
        return all;
    }

    /** With the JVM's own compilers and collector, as users run it. */
    private Server server() {
        if (server == null) {
            server = new Server()
                    .withJavaOptions(("-Xmx512m " + System.getProperty("server.options", ""))
                            .strip()
                            .split(" +", -1))
                    .start();
        }
        return server;
    }

    private TableRaces tables() {
        if (tables == null) {
            tables = new TableRaces(server(), data);
        }
        return tables;
    }
}
