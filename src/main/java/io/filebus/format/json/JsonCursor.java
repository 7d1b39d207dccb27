package io.filebus.format.json;

import io.filebus.bus.RefusedException;
import io.filebus.format.Limit;
import io.filebus.format.Source;
import io.filebus.format.tree.Cursor;
import io.filebus.format.tree.Utf8;
import io.filebus.layout.Format;
import io.filebus.layout.Limits;
import io.filebus.layout.Trait;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Objects;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.util.JsonRecyclerPools;

/** Walks JSON, or JSON Lines with a parser for each line, so that a malformed line spoils no other. */
public final class JsonCursor implements Cursor {
    private static final int CAUSE_LENGTH = 200;

    /** The parser holds a character in its segments, and again in the array that joins them. */
    private static final int PARSER_BYTES = 4;

    private final InputStream in;
    private final Limits limits;
    private final JsonFactory factory;
    private final @Nullable ByteLines lines;
    private final KeyOrder keys = new KeyOrder();
    private final Hold memory = Memory.hold();
    private JsonParser parser;
    private Shape shape = Shape.VALUE;

    /** By depth, the arrays that are walked as tuples. */
    private boolean[] tuples = new boolean[32];

    private int depth;

    /** The bytes that the parser has taken since its last token. */
    private long taken;

    private boolean started;

    /** The parser is on the start of a further object of its line. */
    private boolean joined;

    /** Whether the line is known to hold nothing but objects. */
    private boolean checked;

    /** The parser is one token ahead, on the first thing inside the array that the cursor stands on. */
    private boolean ahead;

    private JsonCursor(InputStream in, Format format) {
        this.in = in;
        this.limits = format.limitsInForce();
        this.factory = JsonFactory.builder()
                .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
                .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
                .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
                .enable(JsonReadFeature.ALLOW_RS_CONTROL_CHAR)
                .recyclerPool(JsonRecyclerPools.threadLocalPool())
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(limits.maxNesting())
                        .maxStringLength(limits.maxFieldSize())
                        .maxNumberLength(limits.maxFieldSize())
                        .maxNameLength(limits.maxFieldSize())
                        .maxDocumentLength(-1)
                        .maxTokenCount(-1)
                        .build())
                .build();
        this.lines = format.has(Trait.LINES) ? new ByteLines(in, limits) : null;
        this.parser = factory.createParser(
                ObjectReadContext.empty(), lines == null ? counted(in) : InputStream.nullInputStream());
    }

    private InputStream counted(InputStream bytes) {
        return new ProxyInputStream(bytes) {
            @Override
            protected void afterRead(int count) {
                taken += count;
                countToken(taken);
            }
        };
    }

    private void countToken(long bytes) {
        memory.needAtLeast(PARSER_BYTES * Math.min(bytes, limits.maxFieldSize()));
    }

    public static Cursor open(Source source, Format format) throws IOException {
        return new JsonCursor(Utf8.open(source, format.charset()), format);
    }

    @Override
    public boolean nextDocument() throws IOException {
        depth = 0;
        ahead = false;
        if (lines == null) {
            boolean found = arrive(advance());
            if (!found && !started) {
                throw new RefusedException(
                        "Line 1: the file is empty, where JSON was expected. A list of no rows is [].");
            }
            started = true;
            return found;
        }
        if (joined) {
            joined = false;
            return arriveInList(parser.currentToken());
        }
        while (lines.next()) {
            countToken(lines.length());
            parser.close();
            parser = parserOfLine(lines);
            checked = false;
            JsonToken token = advance();
            if (token != null) {
                return arriveInList(token);
            }
        }
        return false;
    }

    @Override
    public void endDocument() throws IOException {
        JsonToken token = lines == null ? null : advance();
        if (lines == null || token == null) {
            return;
        }
        if (!checked && !holdsOnlyObjects(lines)) {
            throw new BadLine(lines.number(), lines.text(), "The line holds more than one JSON value.");
        }
        checked = true;
        joined = true;
    }

    /** A comma after the line's object, as between the items of a list, is passed over. */
    private JsonParser parserOfLine(ByteLines line) {
        int length = line.length();
        int last = line.start() + length - 1;
        length -= length > 1 && line.bytes()[last] == ',' && line.bytes()[last - 1] == '}' ? 1 : 0;
        return factory.createParser(ObjectReadContext.empty(), line.bytes(), line.start(), length);
    }

    /** Whether whole objects are joined on the line, as where one file without a last line end was added to another. */
    private boolean holdsOnlyObjects(ByteLines line) {
        try (JsonParser whole = parserOfLine(line)) {
            while (whole.nextToken() == JsonToken.START_OBJECT) {
                whole.skipChildren();
            }
            return whole.currentToken() == null;
        } catch (JacksonException e) {
            return false;
        }
    }

    @Override
    public @Nullable String nextChild() throws IOException {
        if (tuples[depth]) {
            JsonToken token = advance();
            if (token == JsonToken.END_ARRAY) {
                depth--;
                return null;
            }
            var array = token != null && token.isStructStart()
                    ? parser.streamReadContext().getParent()
                    : parser.streamReadContext();
            arrive(token);
            return Integer.toString(array.getCurrentIndex() + 1);
        }
        try {
            String name = keys.next(parser);
            if (name == null) {
                depth--;
            } else {
                arrive(parser.nextToken());
            }
            return name;
        } catch (JacksonException e) {
            throw fault(e);
        }
    }

    @Override
    public boolean nextItem() throws IOException {
        JsonToken token = advance();
        if (token == JsonToken.END_ARRAY) {
            depth--;
            return false;
        }
        return arriveInList(token);
    }

    private boolean arrive(@Nullable JsonToken token) {
        taken = 0;
        shape = token == JsonToken.START_OBJECT
                ? Shape.OBJECT
                : token == JsonToken.START_ARRAY ? Shape.LIST : Shape.VALUE;
        if (shape != Shape.VALUE) {
            if (++depth == tuples.length) {
                tuples = Arrays.copyOf(tuples, 2 * depth);
            }
            tuples[depth] = false;
        }
        return token != null;
    }

    /** An array inside an array is a batch of records if it starts with an object, and else one record by position. */
    private boolean arriveInList(@Nullable JsonToken token) throws IOException {
        arrive(token);
        if (shape == Shape.LIST) {
            JsonToken first = advance();
            ahead = true;
            if (first != JsonToken.START_OBJECT && first != JsonToken.END_ARRAY) {
                shape = Shape.TUPLE;
                tuples[depth] = true;
            }
        }
        return true;
    }

    private @Nullable JsonToken advance() throws IOException {
        if (ahead) {
            ahead = false;
            return parser.currentToken();
        }
        taken = 0;
        try {
            return parser.nextToken();
        } catch (JacksonException e) {
            throw fault(e);
        }
    }

    @Override
    public Shape shape() {
        return shape;
    }

    @Override
    public boolean isList() {
        return shape == Shape.LIST;
    }

    @Override
    public void skip() throws IOException {
        for (int outer = shape == Shape.VALUE ? depth : depth - 1; depth > outer; ) {
            JsonToken token = Objects.requireNonNull(advance());
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        }
    }

    @Override
    public long line() {
        return lines == null ? parser.currentTokenLocation().getLineNr() : lines.number();
    }

    @Override
    public Scalar scalar() {
        return switch (parser.currentToken()) {
            case VALUE_STRING -> Scalar.QUOTED;
            case VALUE_NUMBER_INT -> Scalar.NUMBER;
            case VALUE_NUMBER_FLOAT ->
                isDigit(parser.getStringCharacters()[offset() + length() - 1]) ? Scalar.NUMBER : Scalar.TEXT;
            case VALUE_TRUE, VALUE_FALSE -> Scalar.BOOLEAN;
            default -> Scalar.NULL;
        };
    }

    /** Tells a number from NaN and Infinity, which some programs write though JSON has neither. */
    private static boolean isDigit(char last) {
        return last <= '9';
    }

    @Override
    public char[] chars() throws IOException {
        try {
            return parser.getStringCharacters();
        } catch (JacksonException e) {
            throw fault(e);
        }
    }

    @Override
    public int offset() {
        return parser.getStringOffset();
    }

    @Override
    public int length() {
        return parser.getStringLength();
    }

    private RuntimeException fault(JacksonException e) throws IOException {
        if (e instanceof JacksonIOException io) {
            throw io.getCause();
        }
        TokenStreamLocation place = parser.currentLocation();
        long line = lines == null ? place.getLineNr() : lines.number();
        if (e instanceof StreamConstraintsException) {
            return e.getOriginalMessage().contains("nesting")
                    ? Limit.NESTING.exceeded(limits, line)
                    : Limit.FIELD_SIZE.exceeded(limits, line);
        }
        String cause = e instanceof UnexpectedEndOfInputException
                        || e.getOriginalMessage().contains("end-of-input")
                ? "it ends in the middle of a value, as if cut off"
                : plain(e.getOriginalMessage());
        if (lines != null) {
            return new BadLine(line, lines.text(), "The line is not valid JSON: " + cause + ".");
        }
        return new RefusedException(
                "Line " + line + ", column " + place.getColumnNr() + ": the file is not valid JSON: " + cause + ".", e);
    }

    /** The parser's message without its advice to programmers. */
    private static String plain(String message) {
        return message.substring(0, Math.min(message.length(), CAUSE_LENGTH))
                .replaceFirst("(?s)[ (:,]*(enable `|not recognized as one|\\(for \\w+ starting at|\\[Source).*", "");
    }

    @Override
    public void close() throws IOException {
        try (in;
                lines;
                memory) {
            parser.close();
        }
    }
}
