package io.filebus.format.xlsx;

import io.filebus.format.Limit;
import io.filebus.format.Spill;
import io.filebus.format.xml.XmlEvents;
import io.filebus.layout.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The texts that cells refer to by number. They are kept in chunks, each the ends of its texts and then their
 * characters; chunks past the first 32 MB spill to disk.
 */
final class SharedStrings implements Closeable {
    private static final int HELD_CHARACTERS = 16 << 20;
    private static final int PER_CHUNK = 32;
    private static final int HEAD = 2 * PER_CHUNK;
    private static final int CACHED_CHUNKS = 1024;
    private static final int CACHED_LENGTH = 8192;

    private final Limits limits;
    private final List<char[]> held = new ArrayList<>();
    private final Spill spill = new Spill();
    private final char[][] cache = new char[CACHED_CHUNKS][];
    private final int[] cached = new int[CACHED_CHUNKS];
    private long characters;
    private int size;
    private char[] chars = {};
    private int start;
    private int length;

    SharedStrings(Limits limits) {
        this.limits = limits;
    }

    /** Gathers the text of a shared or inline string: plain or in runs, without its phonetic reading. Gives its length. */
    static int readText(XmlEvents xml) throws IOException {
        xml.cutText(0);
        gather(xml);
        return Escapes.decode(xml.text(), xml.length());
    }

    private static void gather(XmlEvents xml) throws IOException {
        while (xml.nextElement()) {
            switch (xml.name()) {
                case "t" -> xml.readText();
                case "r" -> gather(xml);
                default -> xml.skip();
            }
        }
    }

    void read(XmlEvents xml) throws IOException {
        char[] chunk = new char[4096];
        int end = HEAD;
        xml.nextElement();
        while (xml.nextElement()) {
            if (!xml.name().equals("si")) {
                xml.skip();
                continue;
            }
            int length = readText(xml);
            Limit.RECORD_SIZE.check(
                    (long) end - HEAD + length - PER_CHUNK * XlsxWriter.CELL_LENGTH, limits, xml.line());
            if (end + length > chunk.length) {
                chunk = Arrays.copyOf(chunk, Math.max(2 * end, end + length));
            }
            System.arraycopy(xml.text(), 0, chunk, end, length);
            end += length;
            int place = size++ % PER_CHUNK;
            chunk[2 * place] = (char) (end >> 16);
            chunk[2 * place + 1] = (char) end;
            if (place == PER_CHUNK - 1) {
                keep(chunk, end);
                end = HEAD;
            }
        }
        keep(chunk, end);
        xml.nextElement();
    }

    private void keep(char[] chunk, int length) throws IOException {
        characters += length;
        if (characters <= HELD_CHARACTERS) {
            held.add(Arrays.copyOf(chunk, length));
        } else {
            spill.add(chunk, length);
        }
    }

    int size() {
        return size;
    }

    /** Makes the text of that number, from 0, the one that {@link #chars}, {@link #start} and {@link #length} give. */
    void find(int number) throws IOException {
        int place = number % PER_CHUNK;
        chars = chunk(number / PER_CHUNK);
        start = place == 0 ? HEAD : end(chars, place - 1);
        length = end(chars, place) - start;
    }

    char[] chars() {
        return chars;
    }

    int start() {
        return start;
    }

    int length() {
        return length;
    }

    private static int end(char[] chunk, int place) {
        return chunk[2 * place] << 16 | chunk[2 * place + 1];
    }

    private char[] chunk(int number) throws IOException {
        if (number < held.size()) {
            return held.get(number);
        }
        int line = number % CACHED_CHUNKS;
        if (cache[line] != null && cached[line] == number) {
            return cache[line];
        }
        char[] chunk = spill.get(number - held.size());
        if (chunk.length <= CACHED_LENGTH) {
            cache[line] = chunk;
            cached[line] = number;
        }
        return chunk;
    }

    @Override
    public void close() throws IOException {
        spill.close();
    }
}
