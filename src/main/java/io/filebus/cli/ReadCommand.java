package io.filebus.cli;

import io.filebus.bus.Portion;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Reject;
import io.filebus.format.BlockWriter;
import io.filebus.layout.Emission;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.project.InvalidException;
import io.filebus.read.ReadSettings;
import io.filebus.read.Reading;
import io.filebus.read.Readings;
import io.filebus.read.Writing;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code filebus read}. */
@Command(
        name = "read",
        description = "Prints the rows of a file. Notes and rejected rows go to standard error.",
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {"0:all rows were read", "1:the file was refused", "2:wrong usage", "3:some rows were rejected"})
final class ReadCommand implements Callable<Integer> {
    /** The constants are spelled as they are typed. */
    enum Output {
        jsonl,
        csv,
        none
    }

    @Parameters(paramLabel = "FILE", description = "The file.")
    private Path file;

    @Option(
            names = "--layout",
            paramLabel = "FILE.json",
            description = "A layout, as detect prints it. What it leaves out is detected.")
    private @Nullable Path layoutFile;

    @Option(
            names = "--cells",
            description = "Print each record as a JSON array, before any header, trimming or typing.")
    private boolean cells;

    @Option(names = "--output", paramLabel = "jsonl|csv|none", description = "How to print rows; by default jsonl.")
    private Output output = Output.jsonl;

    @Option(names = "--lines", description = "Print each record as it is, with its file, path and line.")
    private boolean lines;

    @Option(
            names = "--strict",
            description = "Refuse a file that departs from the layout, instead of detecting it again.")
    private boolean strict;

    @Override
    public Integer call() {
        if (cells && (lines || output == Output.csv)) {
            Console.tell("--cells prints JSON arrays, so it goes with neither --lines nor --output csv.");
            return Console.WRONG_USAGE;
        }
        Layout layout;
        try {
            layout = layoutFile == null ? Layout.UNKNOWN : LayoutFile.read(layoutFile);
        } catch (InvalidException e) {
            e.problems().forEach(problem -> Console.tell(layoutFile + ": " + problem));
            return Console.WRONG_USAGE;
        } catch (IOException e) {
            Console.tell(layoutFile + ": " + Console.reason(e));
            return Console.WRONG_USAGE;
        }
        try {
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                throw new RefusedException("It is a folder, pipe or device; expected a file.");
            }
            if (!cells) {
                return rows(layout);
            }
            CellPrinter.print(file, layout, output == Output.none ? OutputStream.nullOutputStream() : Console.out());
            return 0;
        } catch (RefusedException e) {
            Console.tell(file + ": refused. " + e.getMessage());
        } catch (IOException e) {
            Console.tell(file + ": " + Console.reason(e));
        }
        return Console.REFUSED;
    }

    private int rows(Layout layout) throws IOException {
        ReadSettings settings = ReadSettings.of(layout, Instant.now())
                .withStrict(strict)
                .withEmission(lines ? Emission.LINE : Emission.ROWS);
        long accepted = 0;
        long rejected = 0;
        try (Reading reading = Readings.open(file, settings);
                BlockWriter writer = writer(reading)) {
            for (Portion portion = reading.next(); portion != null; portion = reading.next()) {
                if (writer != null) {
                    writer.write(portion.block());
                }
                portion.rejects().forEach(ReadCommand::tell);
                accepted += portion.block().size();
                rejected += portion.rejects().size();
            }
            reading.notes().forEach(note -> Console.tell(file + ": note: " + note));
        }
        if (rejected > 0 || output == Output.none) {
            Console.tell(file + ": " + (accepted + rejected) + " read, " + accepted + " accepted, " + rejected
                    + " rejected.");
        }
        return rejected == 0 ? 0 : Console.REJECTS;
    }

    private @Nullable BlockWriter writer(Reading reading) throws IOException {
        return output == Output.none
                ? null
                : Writing.of(output == Output.csv ? FormatType.CSV : FormatType.JSONL, reading.columns())
                        .open(Console.out());
    }

    private static void tell(Reject reject) {
        String place = reject.file() + ": line " + reject.line();
        Console.tell(
                reject.column() == null
                        ? place + ": " + reject.reason() + ": "
                                + reject.raw().replaceAll("\\s", " ").replaceFirst("(?s)(.{200}).+", "$1…")
                        : place + ", column " + reject.column() + ": " + reject.reason());
    }
}
