package io.filebus.format.json;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Vector;
import io.filebus.format.BlockWriter;
import io.filebus.format.ValueText;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.SerializableString;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;

/**
 * Writes each row as a JSON object on a line of its own, in UTF-8, with keys in column order. Every value fits: numbers
 * keep their digits, and NaN and the infinities, which JSON lacks, are strings.
 */
public final class JsonWriter implements BlockWriter {
    private static final JsonFactory FACTORY =
            JsonFactory.builder().rootValueSeparator("").build();

    private final JsonGenerator json;
    private final SerializableString[] names;
    private final Frame frame;
    private final ValueText text = new ValueText();
    private boolean started;

    /** What stands around the rows. */
    private record Frame(String beforeFirst, String beforeOthers, String afterEach, String end, String empty) {}

    private JsonWriter(OutputStream out, List<BusColumn> columns, Frame frame) {
        this.json = FACTORY.createGenerator(ObjectWriteContext.empty(), out);
        this.names = columns.stream()
                .map(column -> new SerializedString(column.name()))
                .toArray(SerializableString[]::new);
        this.frame = frame;
    }

    /** JSON Lines. Each block is flushed to the stream. */
    public static BlockWriter lines(OutputStream out, List<BusColumn> columns) {
        return new JsonWriter(out, columns, new Frame("", "", "\n", "", ""));
    }

    /** One JSON array. */
    public static BlockWriter array(OutputStream out, List<BusColumn> columns) {
        return new JsonWriter(out, columns, new Frame("[\n", ",\n", "", "\n]\n", "[]\n"));
    }

    @Override
    public void write(Block block) throws IOException {
        Vector[] vectors = block.vectors().toArray(Vector[]::new);
        try {
            for (int row = 0; row < block.size(); row++) {
                json.writeRaw(started ? frame.beforeOthers() : frame.beforeFirst());
                started = true;
                json.writeStartObject();
                for (int column = 0; column < names.length; column++) {
                    json.writeName(names[column]);
                    write(vectors[column], row);
                }
                json.writeEndObject();
                json.writeRaw(frame.afterEach());
            }
            json.flush();
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    private void write(Vector vector, int row) {
        ColumnType type = vector.isNull(row) ? null : vector.type();
        switch (type) {
            case null -> json.writeNull();
            case STRING -> json.writeString((String) vector.object(row));
            case INTEGER -> json.writeNumber(vector.bits(row));
            case BOOLEAN -> json.writeBoolean(vector.bits(row) != 0);
            case DOUBLE -> json.writeNumber(Double.longBitsToDouble(vector.bits(row)));
            case DECIMAL -> {
                int length = text.spell(vector, row);
                json.writeNumber(text.chars(), 0, length);
            }
            case BLOB -> json.writeBinary((byte[]) vector.object(row));
            case DATE, TIME, DATE_TIME, INSTANT -> {
                int length = text.spell(vector, row);
                json.writeString(text.chars(), 0, length);
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (json) {
            json.writeRaw(started ? frame.end() : frame.empty());
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }
}
