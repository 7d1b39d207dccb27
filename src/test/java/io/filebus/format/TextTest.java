package io.filebus.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.RefusedException;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class TextTest {
    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of(List.of("a", "plain words, ", "é", "Жук", "€", "😀"))
                .list()
                .ofMaxSize(60)
                .map(parts -> String.join("", parts));
    }

    @Property(tries = 300, seed = "1")
    void givesEveryCharacterHoweverTheBuffersFall(
            @ForAll("texts") String text,
            @ForAll @IntRange(min = 16, max = 200) int bufferSize,
            @ForAll @IntRange(min = 1, max = 200) int readSize)
            throws IOException {
        assertThat(read(text.getBytes(UTF_8), bufferSize, readSize)).isEqualTo(text);
    }

    @Property(tries = 300, seed = "2")
    void placesABadByteHoweverTheBuffersFall(
            @ForAll("texts") String before,
            @ForAll("texts") String after,
            @ForAll @IntRange(min = 16, max = 200) int bufferSize) {
        byte[] bytes = (before + "\n?" + after).getBytes(UTF_8);
        bytes[before.getBytes(UTF_8).length + 1] = (byte) 0xE9;
        assertThatThrownBy(() -> read(bytes, bufferSize, 100))
                .isInstanceOf(RefusedException.class)
                .hasMessageStartingWith("Line 2, position 1: 0xE9");
    }

    private static String read(byte[] bytes, int bufferSize, int readSize) throws IOException {
        var all = new StringBuilder();
        try (var text = new Text(Source.of(bytes), UTF_8, 1, bufferSize)) {
            char[] chars = new char[readSize];
            for (int count = text.read(chars); count >= 0; count = text.read(chars)) {
                all.append(chars, 0, count);
            }
        }
        return all.toString();
    }
}
