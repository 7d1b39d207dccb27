package io.filebus.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.RefusedException;
import io.filebus.layout.Layout;
import java.io.IOException;
import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CharsetReadingTest {
    private static final ReadSettings NONE = Read.settings("{}");

    private static Read read(String charset, String words, ReadSettings settings) throws IOException {
        return Read.of(("id;name\r\n1;Anna\r\n2;" + words + "\r\n").getBytes(Charset.forName(charset)), settings);
    }

    private static ReadSettings afterAPolishFile() throws IOException {
        Layout learned = read("windows-1250", "Łódź Świdnica Dąbrowa Górnicza śruba łącząca", NONE)
                .reading()
                .learned();
        assertThat(learned.format().encoding()).isEqualTo("windows-1250");
        return NONE.withLearned(learned);
    }

    private static ReadSettings stating(String charset) {
        return Read.settings("{`format`: {`encoding`: `" + charset + "`}}");
    }

    @ParameterizedTest
    @CsvSource({"windows-1250, Dąbrowa", "windows-1250, Horvatić", "windows-1252, Tromsø"})
    void aCloseCallIsRefusedUntilASettingSettlesIt(String charset, String word) throws IOException {
        assertThatThrownBy(() -> read(charset, word, NONE))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("Line 3", word, charset, "format.encoding");
        assertThat(read(charset, word, stating(charset)).cleanRows()).endsWith("2|" + word);
        assertThat(read(charset, word, NONE.withEncodingHint(charset)).cleanRows())
                .endsWith("2|" + word);
    }

    @ParameterizedTest
    @CsvSource({
        "windows-1252, Müller", "windows-1252, José", "windows-1252, François", "windows-1252, £25",
        "windows-1252, £k", "windows-1252, 20°C", "windows-1250, Łódź", "windows-1250, Dvořák",
        "ISO-8859-15, 5 € según"
    })
    void anOrdinaryWordIsEnough(String charset, String words) throws IOException {
        assertThat(read(charset, words, NONE).cleanRows()).endsWith("2|" + words);
    }

    @ParameterizedTest
    @CsvSource({"ISO-8859-2, Świątek", "windows-1251, Иванов Москва"})
    void aLaterFileThatShowsAnotherCharsetIsReadInIt(String charset, String words) throws IOException {
        Read read = read(charset, words, afterAPolishFile());
        assertThat(read.cleanRows()).endsWith("2|" + words);
        assertThat(read.notes()).contains(charset + ", not windows-1250");
        assertThat(read.reading().learned().format().encoding()).isEqualTo("windows-1250");
    }

    @Test
    void aLaterFileThatMayBeInAnotherCharsetIsRefused() throws IOException {
        ReadSettings learned = afterAPolishFile();
        assertThatThrownBy(() -> read("windows-1252", "Søren Bjørn", learned))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("Line 3", "Søren", "Sřren", "format.encoding");
    }

    @ParameterizedTest
    @CsvSource({"Dąbrowa", "Horvatić", "Müller", "Erdős"})
    void theLearnedCharsetSettlesACloseCall(String word) throws IOException {
        assertThat(read("windows-1250", word, afterAPolishFile()).cleanRows()).endsWith("2|" + word);
    }

    @ParameterizedTest
    @CsvSource({"windows-1252, 25 € für ½ Tag", "windows-1251, Иванов – Пётр"})
    void lettersThatAStatedCharsetTakesForControlsAreRefused(String charset, String words) throws IOException {
        assertThatThrownBy(() -> read(charset, words, stating("ISO-8859-1")))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("Line 3", "format.encoding");
        assertThat(read("ISO-8859-1", "Müller", stating("ISO-8859-1")).cleanRows())
                .endsWith("2|Müller");
    }

    @Test
    void aStatedCharsetThatTheTextPlainlyContradictsIsRefusedUnlessStrict() throws IOException {
        ReadSettings stated = stating("windows-1250");
        assertThatThrownBy(() -> read("windows-1251", "Иванов Москва", stated))
                .hasMessageContainingAll("Line 3", "windows-1251", "strict");
        assertThatThrownBy(() -> read("ISO-8859-2", "Świątek", stated)).hasMessageContaining("¦wi±tek");
        assertThat(read("ISO-8859-2", "Świątek", stated.withStrict(true)).cleanRows())
                .endsWith("2|¦wi±tek");
    }
}
