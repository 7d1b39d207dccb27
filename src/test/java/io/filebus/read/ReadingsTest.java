package io.filebus.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.Block;
import io.filebus.bus.Portion;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Reject;
import io.filebus.bus.Vector;
import io.filebus.format.Samples;
import io.filebus.layout.Emission;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadingsTest {
    @TempDir
    Path folder;

    @Test
    void originColumnsJoinStatedOrDetectedOnes() throws IOException {
        Path file = Files.writeString(
                Files.createDirectory(folder.resolve("données")).resolve("A.CSV"), "sku,qty\n\nA,1\n");
        String origins =
                "{`name`: `f`, `origin`: `file`}, {`name`: `p`, `origin`: `path`}, {`name`: `l`, `origin`: `line`},"
                        + " {`name`: `t`, `origin`: `loadTime`}";
        String values = "A.CSV|" + file + "|3|" + Read.LOAD_TIME;
        assertThat(Read.of(file, Read.settings("{`columns`: [" + origins + "]}"))
                        .cleanRows())
                .containsExactly("A|1|" + values);
        assertThat(Read.of(file, Read.settings("{`columns`: [" + origins + ", {`name`: `qty`}]}"))
                        .cleanRows())
                .containsExactly(values + "|1");
    }

    @Test
    void aColumnThatNothingUsesIsNotConvertedUnlessItHasRules() throws IOException {
        ReadSettings settings = Read.settings("{`columns`: [{`name`: `a`}, {`name`: `b`, `type`: `Integer`},"
                + " {`name`: `c`, `type`: `Integer`, `required`: true}]}");
        Read read = Read.of("a,b,c\n1,x,2\n3,4,\n", settings.withUsed(Set.of("a")));
        assertThat(read.rows()).containsExactly("1||2");
        assertThat(read.faults()).containsExactly("3 c ");
    }

    @Test
    void aValueThatBreaksARuleIsABadRowThatStatesExpectedAndFound() throws IOException {
        Read read = Read.of(
                "id,n,code,unit\n1.5,0,A1,kg\n2,-1,A1,kg\n2,11,A1,kg\n2,1,A1x,kg\n2,1,A1,t\n1.50,1,A1,g\n2,,,\n", """
                {`columns`: [{`name`: `id`, `type`: `Decimal`, `unique`: true},
                             {`name`: `n`, `type`: `Integer`, `min`: 0, `max`: 10},
                             {`name`: `code`, `type`: `String`, `regex`: `[A-Z][0-9]`},
                             {`name`: `unit`, `type`: `String`, `allowed`: [`kg`, `g`]}]}""");
        assertThat(read.rows()).containsExactly("1.5|0|A1|kg", "2|||");
        assertThat(read.rejects())
                .extracting(Reject::reason)
                .containsExactly(
                        "expected at least 0, found \"-1\"",
                        "expected at most 10, found \"11\"",
                        "expected a match for [A-Z][0-9], found \"A1x\"",
                        "expected one of \"kg\", \"g\", found \"t\"",
                        "expected a unique value, not that of line 2, found \"1.50\"");
    }

    @Test
    void keysAreStillFoundPastTheirMemoryAndLeaveNoFile() throws IOException {
        try (var keys = new Keys(10_000, () -> folder)) {
            for (int i = 0; i < 2000; i++) {
                keys.add("k" + i, i);
            }

            assertThat(keys.line("k7")).isEqualTo(7);
            assertThat(keys.line("k2000")).isNull();
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void entriesOfAnArchiveShareTheirColumnsAndAreNamed() throws IOException {
        var entries = new TreeMap<>(Map.of("a.csv", "sku,qty\nA,1\n", "b.csv", "qty;sku\n2,5;B\n"));
        Read read = Read.of(Samples.zip(entries), Read.settings("{}"));
        assertThat(read.cleanRows()).containsExactly("A|1", "B|2.5");
        assertThat(read.portions())
                .extracting(portion -> portion.block().file())
                .containsExactly("feed.dat!a.csv", "feed.dat!b.csv");
        entries.put("c.csv", "sku,count\nC,3\n");
        assertThatThrownBy(() -> Read.of(Samples.zip(entries), Read.settings("{}")))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("c.csv", "\"qty\"");
    }

    @Test
    void aLineEnvelopeHoldsAWholeRecordThatSplitsByTheFilesOwnHeader() throws IOException {
        ReadSettings settings = Read.settings("{`columns`: [{`name`: `at`, `source`: `line`}, {`name`: `content`}]}");
        Read read = Read.of("t,id,due\n\"a\n\"\"b\"\"\",1,03/04/2026\nc,x,\n", settings.withEmission(Emission.LINE));
        assertThat(read.cleanRows()).containsExactly("2|\"a\n\"\"b\"\"\",1,03/04/2026", "4|c,x,");
        Block lines = read.portions().getFirst().block();
        var layout = Read.layout("{`columns`: [{`name`: `id`, `type`: `Integer`}, {`name`: `t`}]}");
        try (var splitter = new Splitter(layout, read.reading().header())) {
            Vector[] vectors = splitter.vectors(1);
            assertThat(splitter.split((String) lines.vector(1).get(0), "f", 2, vectors, 0))
                    .isEqualTo(Splitter.Outcome.ROW);
            assertThat(List.of(vectors[0].get(0), vectors[1].get(0))).containsExactly(1L, "a\n\"b\"");
            var bad = (Splitter.Outcome.Bad) splitter.split("c,x,", "f", 4, vectors, 0);
            assertThat(bad.reject()).extracting(Reject::line, Reject::column).containsExactly(4L, "id");
            assertThat(splitter.split("\"c,1,", "f", 5, vectors, 0)).isInstanceOf(Splitter.Outcome.Bad.class);
        }
    }

    @Test
    void textsSplitByWidthsAndPathsToo() throws IOException {
        Map<String, String> texts = Map.of(
                "{`format`: {`type`: `fixed`}, `columns`: [{`name`: `n`, `type`: `Integer`, `start`: 3, `width`: 2}]}",
                        "ab12",
                "{`format`: {`type`: `json`, `rowPath`: `/`}, `columns`: [{`name`: `n`, `type`: `Integer`, `source`: `/a/n`}]}",
                        "{\"a\": {\"n\": 12}}");
        for (var text : texts.entrySet()) {
            try (var splitter = new Splitter(Read.layout(text.getKey()), null)) {
                Vector[] vectors = splitter.vectors(1);
                splitter.split(text.getValue(), "f", 1, vectors, 0);
                assertThat(vectors[0].get(0)).isEqualTo(12L);
            }
        }
    }

    @Test
    void linesOfOtherTextKeepTheirSpaces() throws IOException {
        ReadSettings settings = Read.settings("{`format`: {`type`: `text`}, `columns`: [{`name`: `content`}]}");
        assertThat(Read.of(" one \n\ntwo", settings.withEmission(Emission.LINE)).cleanRows())
                .containsExactly(" one ", "two");
    }

    @Test
    void theEmissionFileGivesAnyFileAsOneValue() throws IOException {
        Read read = Read.of("\uFEFFa,b\r\n1,é\r\n", Read.settings("{}").withEmission(Emission.FILE));
        assertThat(read.names()).startsWith("fileName").endsWith("textData");
        assertThat(read.cleanRows()).singleElement().asString().endsWith("|a,b\r\n1,é\r\n");
    }

    @Test
    void aCorrectedRowIsTypedAgainAndKeepsItsOrigin() throws IOException {
        Read read = Read.of("[{\"n\": 1.234, \"id\": \"x\"},\n{\"n\": 2, \"id\": \"y\"}]", """
                {`columns`: [{`name`: `n`, `type`: `Decimal`, `decimalSeparator`: `,`}, {`name`: `id`, `type`: `Integer`}]}""");
        Reject first = read.rejects().getFirst();
        var row = new HashMap<>(first.row());
        row.put("id", "7");
        Reject last = read.rejects().getLast();
        var corrected = new LinkedHashMap<Reject, Correction>();
        corrected.put(first, new Correction(row, false));
        corrected.put(last, new Correction(last.row(), false));
        List<Portion> portions = Corrections.read(read.reading().layout(), corrected, folder, Read.settings("{}"));
        var again = new Read(portions, read.reading());
        assertThat(again.rows()).containsExactly("1.234|7");
        assertThat(again.lines()).containsExactly(1L);
        assertThat(again.faults()).containsExactly("2 id y");
    }
}
