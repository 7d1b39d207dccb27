package io.filebus.bench;

import java.util.List;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Each format to typed blocks, against a bare loop over its library. JMH does the timing; a second is for a million rows. */
final class ParseRaces {
    private ParseRaces() {}

    static void all() throws RunnerException {
        for (String type : List.of("CSV", "FIXED", "XLSX", "HTML", "SPREADSHEETML", "XML", "JSON", "JSONL")) {
            String benchmark = type.equals("CSV") || type.equals("FIXED") ? "FlatBenchmark" : "StructuredBenchmark";
            double filebus = seconds(benchmark + ".filebus", type);
            Race.report(
                    "Parsing a million rows of " + type,
                    filebus,
                    "a bare library loop",
                    seconds(benchmark + ".bare", type));
            if (type.equals("XLSX")) {
                Race.report(
                        "The same",
                        filebus,
                        "POI's SAX reader with `DataFormatter`",
                        seconds("PoiSaxBenchmark.formatted", type));
            }
        }
    }

    static void predicates() throws RunnerException {
        for (String type : List.of("XML", "JSON")) {
            Race.report(
                    "A million rows of named values in " + type + ", by predicates",
                    seconds("PredicateBenchmark.byPredicates", type),
                    "a row for each value",
                    seconds("PredicateBenchmark.rowForEachValue", type));
        }
    }

    static void wholeFiles() throws RunnerException {
        for (String type : List.of("TEXT", "BINARY")) {
            Race.report(
                    "A thousand " + type + " files of 1 MB",
                    seconds("WholeFileBenchmark.filebus", type) / 1000,
                    "reading and hashing them",
                    seconds("WholeFileBenchmark.bare", type) / 1000);
        }
    }

    private static double seconds(String method, String type) throws RunnerException {
        var options = new OptionsBuilder()
                .include(method + "$")
                .param("type", type)
                .verbosity(VerboseMode.SILENT)
                .shouldFailOnError(true);
        RunResult result = new Runner(options.build()).runSingle();
        return 1e6 / result.getPrimaryResult().getScore();
    }
}
