package io.filebus.format.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.layout.FormatType;
import io.filebus.read.Writing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class XmlWriterTest {
    @Test
    void namesBecomeLegalAndDistinctAndTextStaysText() throws IOException {
        List<BusColumn> columns = Stream.of("net price", "net/price", "2026", "x:ilość", "none")
                .map(name -> new BusColumn(name, ColumnType.STRING))
                .toList();
        var out = new ByteArrayOutputStream();
        try (var writer = Writing.of(FormatType.XML, columns).open(out)) {
            writer.write(Block.of(columns, "", 1, List.of(Arrays.asList("<a", "&", " b", "c", null))));
        }
        assertThat(out.toString(UTF_8).lines().skip(1))
                .containsExactly(
                        "<rows>",
                        "<row><net_price>&lt;a</net_price><net_price_2>&amp;</net_price_2>"
                                + "<_2026 xml:space=\"preserve\"> b</_2026><x_ilość>c</x_ilość></row>",
                        "</rows>");
    }

    @Test
    void aCharacterThatXmlLacksIsKnownBeforehand() {
        assertThat(XmlWriter.misfit("tab\t😀")).isNull();
        assertThat(XmlWriter.misfit("a\u0001")).contains("U+0001", "position 2");
        assertThat(XmlWriter.misfit("\uD800")).contains("U+D800");
    }
}
