package io.filebus.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class CommandsTest {
    private static final String CSV = "ID;name;due\n1;Zoë;25.04.2026\n\n2; =x ;\n";
    private static final String ROWS = """
            {"ID":1,"name":"Zoë","due":"2026-04-25"}
            {"ID":2,"name":"=x","due":null}
            """;

    @TempDir
    Path folder;

    private record Result(int status, String out, String err) {}

    private static Result run(Object command, String... args) {
        PrintStream out = System.out;
        PrintStream err = System.err;
        var printed = new ByteArrayOutputStream();
        var told = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        System.setErr(new PrintStream(told, true, UTF_8));
        try {
            return new Result(new CommandLine(command).execute(args), printed.toString(UTF_8), told.toString(UTF_8));
        } finally {
            System.setOut(out);
            System.setErr(err);
        }
    }

    private static Result read(String... args) {
        return run(new ReadCommand(), args);
    }

    private String file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text.replace('`', '"')).toString();
    }

    @Test
    void readPrintsRowsInEachForm() throws IOException {
        String file = file("a.csv", CSV);
        assertThat(read(file)).isEqualTo(new Result(0, ROWS, ""));
        assertThat(read(file, "--output", "csv").out()).isEqualTo("ID,name,due\n1,Zoë,2026-04-25\n2,'=x,\n");
        assertThat(read(file, "--output", "none").out()).isEmpty();
        assertThat(read(file, "--lines").out()).contains("\"line\":4,\"content\":\"2; =x ;\"");
        assertThat(read(file, "--cells").out()).isEqualTo("""
                ["ID","name","due"]
                ["1","Zoë","25.04.2026"]
                ["2"," =x ",""]
                """);
    }

    @Test
    void readTakesWhatDetectPrints() throws IOException {
        String file = file("a.csv", CSV);
        Result detected = run(new DetectCommand(), file);
        assertThat(detected.out())
                .contains("\"delimiter\":\";\"", "\"quote\":", "\"emission\":\"rows\"", "\"notes\":[");
        assertThat(read(file, "--layout", file("a.json", detected.out()))).isEqualTo(new Result(0, ROWS, ""));
    }

    @Test
    void whatDetectPrintsIsNotStatedForTheNextFile() throws IOException {
        String printed = run(new DetectCommand(), file("a.csv", "Stock\nsku,qty\nA,10\nB,20\nTotal,30\n"))
                .out();
        assertThat(printed).contains("\"headerRow\":2,\"footerRows\":1");
        String layout = file("a.json", printed);
        assertThat(read(file("b.csv", "sku,qty\nA,1\nB,2\n"), "--layout", layout, "--output", "csv"))
                .isEqualTo(new Result(0, "sku,qty\nA,1\nB,2\n", ""));
        assertThat(read(file("c.csv", "sku,qty\nA,007\n"), "--layout", layout).status())
                .isEqualTo(1);
    }

    @Test
    void detectGoesOnAfterAFileThatItCannotRead() throws IOException {
        Result result = run(new DetectCommand(), folder.resolve("none").toString(), file("a.csv", CSV));
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out().lines()).hasSize(2).first().asString().contains("\"error\":\"There is no such file.\"");
    }

    @Test
    void theStatusTellsRejectsRefusalAndUsageApart() throws IOException {
        String layout = file("l.json", "{`columns`: [{`name`: `n`, `type`: `Integer`}]}");
        Result rejects = read(file("a.csv", "n\n1\nx\n"), "--layout", layout);
        assertThat(rejects.status()).isEqualTo(3);
        assertThat(rejects.out()).isEqualTo("{\"n\":1}\n");
        assertThat(rejects.err()).contains("a.csv: line 3, column n", "\"x\"");
        assertThat(read(file("b.csv", "n\n`1"), "--layout", layout).status()).isEqualTo(1);
        assertThat(read(folder.toString()).status()).isEqualTo(1);
        Result invalid = read(file("c.csv", CSV), "--layout", file("bad.json", "{`format`: {`encoding`: `utf-9`}}"));
        assertThat(invalid.status()).isEqualTo(2);
        assertThat(invalid.err()).contains("format.encoding");
    }

    @Test
    void nothingDependsOnTheLocaleOrZone() throws IOException {
        Locale locale = Locale.getDefault();
        TimeZone zone = TimeZone.getDefault();
        Locale.setDefault(Locale.forLanguageTag("tr-TR-u-nu-arab"));
        TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Kiritimati"));
        try {
            assertThat(read(file("a.csv", CSV)).out()).isEqualTo(ROWS);
        } finally {
            Locale.setDefault(locale);
            TimeZone.setDefault(zone);
        }
    }
}
