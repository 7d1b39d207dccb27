package io.filebus.cli;

import io.filebus.bus.RefusedException;
import io.filebus.detect.Detection;
import io.filebus.detect.Detector;
import io.filebus.format.Source;
import io.filebus.home.FileNames;
import io.filebus.layout.Layout;
import io.filebus.project.Documents;
import io.filebus.read.Readings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code filebus detect}. */
@Command(name = "detect", description = "Prints the layout of each file, with the evidence, as a line of JSON.")
final class DetectCommand implements Callable<Integer> {
    /** The line for a file that cannot be read. */
    public record Failure(String file, String error) {}

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "The files.")
    private List<String> files;

    @Override
    public Integer call() {
        int status = 0;
        for (String file : files) {
            Object line = line(file);
            status = line instanceof Failure ? Console.REFUSED : status;
            try {
                Console.out().write((Documents.write(line) + "\n").getBytes(StandardCharsets.UTF_8));
            } catch (IOException e) {
                Console.tell(Console.reason(e));
                return Console.REFUSED;
            }
        }
        return status;
    }

    private static Object line(String file) {
        try {
            List<Source> sources = Readings.sources(Path.of(file), Layout.UNKNOWN);
            Detection found =
                    Detector.detect(sources.getFirst(), Layout.UNKNOWN, null).marked(Layout.UNKNOWN);
            List<String> notes = new ArrayList<>(found.notes());
            if (sources.size() > 1) {
                notes.addFirst(
                        "This is " + sources.getFirst().name() + ", the first of " + sources.size() + " entries.");
            }
            return new LayoutFile(file, found.format(), found.columns(), found.emission(), notes);
        } catch (InvalidPathException e) {
            return new Failure(file, FileNames.explain(e));
        } catch (RefusedException e) {
            return new Failure(file, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            return new Failure(file, Console.reason(e));
        }
    }
}
