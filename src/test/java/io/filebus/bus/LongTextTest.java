package io.filebus.bus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LongTextTest {
    private static final String TEXT = "ł€😀".repeat(LongText.PIECE);

    /** Each start puts another part of a character at the end of a piece. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8})
    void aLongTextIsStoredExactly(int start) {
        String text = "a".repeat(start) + TEXT;
        Block block = Block.of(
                List.of(new BusColumn("text", ColumnType.STRING)), "", 1, List.of(List.of(text), List.of("b")));

        assertThat(LongText.utf8Length(text)).isEqualTo(text.getBytes(UTF_8).length);
        assertThat(BlockCodec.decode(BlockCodec.encode(block)).rows().equals(block.rows()))
                .isTrue();
    }

    @Test
    void longValuesHaveShortKeysThatTellThemApart() {
        assertThat(Values.key(TEXT + "a"))
                .hasSizeLessThan(2000)
                .isEqualTo(Values.key(TEXT + "a"))
                .isNotEqualTo(Values.key(TEXT + "b"));
        assertThat(Values.key(new byte[5000])).hasSizeLessThan(2000).isNotEqualTo(Values.key(new byte[5001]));
    }

    @Test
    void aRejectKeepsOnlyTheStartOfAVeryLongCell() {
        var whole = new Reject("a.csv", 2, "id", "x", "no number", Map.of("id", "x", "text", TEXT));
        var cut = new Reject("a.csv", 2, "id", "x", "no number", Map.of("id", "x", "text", TEXT.repeat(3)));

        assertThat(whole.isWhole()).isTrue();
        assertThat(cut.isWhole()).isFalse();
        assertThat(cut.row()).containsEntry("id", "x");
        assertThat(cut.row().get("text"))
                .startsWith("ł€😀")
                .endsWith("(cut short here)")
                .hasSizeLessThan(TEXT.length() + 1);
        assertThat(cut.at(5).row()).isEqualTo(cut.row());
    }
}
