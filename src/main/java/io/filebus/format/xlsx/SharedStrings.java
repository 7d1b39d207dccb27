package io.filebus.format.xlsx;

import io.filebus.format.Limit;
import io.filebus.format.Spill;
import io.filebus.format.xml.XmlEvents;
import io.filebus.layout.Limits;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The texts that cells refer to by number. They are kept in chunks, each the ends of its texts and then their
 * characters; chunks past the first 32 MB, or past the memory that is spare, spill to disk.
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
    private final Hold kept = Memory.hold();
    private final Hold oneChunk = Memory.hold();

    /** In the held chunks and the cache. */
    private long characters;

    private final @Nullable XmlEvents xml;
    private char[] filling = new char[4096];
    private char[] latest = {};
    private int latestNumber = -1;
    private boolean ended;
    private int size;
    private char[] chars = {};
    private int start;
    private int length;

    /** A workbook with no such part has none. The part is read only as far as cells ask, so a sample is quick. */
    SharedStrings(@Nullable XmlEvents xml, Limits limits) throws IOException {
        this.xml = xml;
        this.limits = limits;
        this.ended = xml == null || !xml.nextElement();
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

    private void readChunk(XmlEvents part) throws IOException {
        int end = HEAD;
        for (int place = 0; place < PER_CHUNK && !ended; ) {
            ended = !part.nextElement();
            if (ended) {
                part.finish();
            } else if (part.name().equals("si")) {
                int count = readText(part);
                if (end + count > filling.length) {
                    Limit.RECORD_SIZE.check((long) end + count - PER_CHUNK * XlsxWriter.CELL_LENGTH, limits, 0);
                    int capacity = Math.max(end + end / 2, end + count);
                    // One chunk is being filled, and one is in use.
                    oneChunk.need(2L * Character.BYTES * capacity);
                    filling = Arrays.copyOf(filling, capacity);
                }
                System.arraycopy(part.text(), 0, filling, end, count);
                end += count;
                filling[2 * place] = (char) (end >> 16);
                filling[2 * place++ + 1] = (char) end;
                size++;
            } else {
                part.skip();
            }
        }
        keep(filling, end);
    }

    /** Reads the rest of the part, whose checksum is at its end. */
    void finish() throws IOException {
        if (xml != null) {
            xml.finish();
        }
    }

    private void keep(char[] chunk, int length) throws IOException {
        if (spill.size() == 0 && characters + length <= HELD_CHARACTERS && makeRoom(length)) {
            held.add(Arrays.copyOf(chunk, length));
        } else {
            spill.add(chunk, length);
        }
    }

    private boolean makeRoom(int more) {
        boolean spare = kept.wish(Character.BYTES * (characters + more));
        characters += spare ? more : 0;
        return spare;
    }

    /** Whether there is a text of that number, from 0. */
    boolean has(int number) throws IOException {
        while (number >= size && !ended && xml != null) {
            readChunk(xml);
        }
        return number >= 0 && number < size;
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
        if (number == latestNumber) {
            return latest;
        }
        int line = number % CACHED_CHUNKS;
        if (cache[line] != null && cached[line] == number) {
            return cache[line];
        }
        char[] chunk = spill.get(number - held.size());
        // Texts are mostly asked for in their order, so the latest chunk is kept in any case.
        latest = chunk;
        latestNumber = number;
        if (chunk.length <= CACHED_LENGTH && makeRoom(chunk.length - (cache[line] == null ? 0 : cache[line].length))) {
            cache[line] = chunk;
            cached[line] = number;
        }
        return chunk;
    }

    @Override
    public void close() throws IOException {
        kept.close();
        oneChunk.close();
        spill.close();
    }
}
