package io.filebus.operator;

import io.filebus.bus.Block;
import io.filebus.bus.ColumnType;
import io.filebus.bus.LongText;
import io.filebus.bus.Values;
import io.filebus.bus.Vector;
import io.filebus.database.LoadId;
import io.filebus.project.Documents;
import io.filebus.project.JsonValues;
import io.filebus.project.OutputQueue;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.output.CloseShieldWriter;

/** Turns the staged rows of an {@code outputQueue} into messages. The same rows always give the same messages. */
public final class QueueOutput {
    private static final int LONG_VALUE = 1 << 20;

    private QueueOutput() {}

    /** A message's body. */
    public sealed interface Body {}

    /** The body of a text message. */
    public record Text(String text) implements Body {}

    /** The body of a text message that is too long to be copied in memory. */
    public record Written(IOConsumer<Writer> text) implements Body {}

    /** The body of a bytes message. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Bytes(byte[] bytes) implements Body {}

    /**
     * One message.
     *
     * @param id the same whenever this row of this load is sent
     * @param properties where the row came from, each a String or a Long
     */
    public record Message(String id, Body body, Map<String, Object> properties) {}

    /** A message for each row. Rows are numbered through the whole load, for this output. */
    public static List<Message> messages(OutputQueue output, Block block, LoadId load, long firstRowNumber) {
        int column = output.column() == null ? -1 : Columns.indexOf(block.columns(), output.column());
        List<Message> messages = new ArrayList<>(block.size());
        for (int row = 0; row < block.size(); row++) {
            long number = firstRowNumber + row;
            Map<String, Object> properties = Map.of(
                    "filebusProject", load.project(),
                    "filebusLoad", load.id().toString(),
                    "filebusFile", block.file(),
                    "filebusLine", block.line(row),
                    "filebusRow", number);
            Body body = column < 0 ? json(block, row) : body(block.vector(column), row);
            messages.add(new Message(load.id() + ":" + output.name() + ":" + number, body, properties));
        }
        return messages;
    }

    private static Body json(Block block, int row) {
        long length = 0;
        for (Vector values : block.vectors()) {
            length += values.length(row);
        }
        return length <= LONG_VALUE
                ? new Text(JsonValues.row(block, row).toString())
                : new Written(out -> {
                    try (var json = Documents.JSON.createWriter(CloseShieldWriter.wrap(out))) {
                        json.write(JsonValues.row(block, row));
                    }
                });
    }

    private static Body body(Vector values, int row) {
        Object value = values.get(row);
        if (values.type() == ColumnType.BLOB) {
            return new Bytes(value == null ? new byte[0] : (byte[]) value);
        }
        String text = value == null ? "" : Values.text(value);
        return text.length() <= LONG_VALUE ? new Text(text) : new Written(out -> LongText.inPieces(text, out::write));
    }
}
