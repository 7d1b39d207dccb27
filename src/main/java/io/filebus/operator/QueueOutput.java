package io.filebus.operator;

import io.filebus.bus.Block;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Values;
import io.filebus.bus.Vector;
import io.filebus.database.LoadId;
import io.filebus.project.JsonValues;
import io.filebus.project.OutputQueue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Turns the staged rows of an {@code outputQueue} into messages. The same rows always give the same messages. */
public final class QueueOutput {
    private QueueOutput() {}

    /** A message's body. */
    public sealed interface Body {}

    /** The body of a text message. */
    public record Text(String text) implements Body {}

    /** The body of a bytes message. */
    public record Bytes(ByteBuffer bytes) implements Body {}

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
            Body body = column < 0 ? new Text(JsonValues.row(block, row).toString()) : body(block.vector(column), row);
            messages.add(new Message(load.id() + ":" + output.name() + ":" + number, body, properties));
        }
        return messages;
    }

    private static Body body(Vector values, int row) {
        Object value = values.get(row);
        if (values.type() == ColumnType.BLOB) {
            return new Bytes(ByteBuffer.wrap(value == null ? new byte[0] : (byte[]) value));
        }
        return new Text(value == null ? "" : Values.text(value));
    }
}
