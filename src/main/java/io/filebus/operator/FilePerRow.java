package io.filebus.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.LongText;
import io.filebus.bus.Values;
import io.filebus.database.Mapping;
import io.filebus.layout.Format;
import io.filebus.layout.Trait;
import io.filebus.project.OutputFile;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.CloseShieldOutputStream;

/** A text or binary file for each row. */
final class FilePerRow implements FileShape {
    /** Leaves room in a name of 255 bytes for what the settings and numbering add. */
    private static final int NAME_BYTES = 200;

    private static final Pattern NAME = Pattern.compile("(?!\\.+$)[^/\\\\\\p{Cntrl}]+");

    private final Charset charset;
    private final int content;
    private final int name;

    FilePerRow(OutputFile output, Format format, List<BusColumn> bus) {
        String usual = format.has(Trait.ENCODING) ? "textData" : "data";
        String column = requireNonNullElse(output.column(), usual);
        Columns.require(Map.of("column", column), Columns.names(bus));
        this.charset = format.charset();
        this.content = Columns.indexOf(bus, column);
        this.name = output.nameColumn() == null ? -1 : Columns.indexOf(bus, output.nameColumn());
    }

    @Override
    public Block fit(Block block, Mapping.Misfits misfits) {
        CharsetEncoder encoder = charset.newEncoder();
        for (int row = 0; row < block.size(); row++) {
            if (block.vector(content).get(row) instanceof String text && !canEncode(encoder, text)) {
                misfits.add(
                        row, block.columns().get(content).name(), "has a character that " + charset.name() + " lacks");
            }
            if (name >= 0
                    && !(NAME.matcher(name(block, row)).matches()
                            && name(block, row).getBytes(UTF_8).length <= NAME_BYTES)) {
                misfits.add(
                        row,
                        block.columns().get(name).name(),
                        "expected a file's name, without a folder and of up to " + NAME_BYTES + " bytes");
            }
        }
        return block;
    }

    @Override
    public void files(Iterable<Block> blocks, Visitor visitor) throws IOException {
        for (Block block : blocks) {
            for (int row = 0; row < block.size(); row++) {
                Object value = requireNonNullElse(block.vector(content).get(row), "");
                visitor.file(name < 0 ? Map.of() : variables(name(block, row)), out -> write(value, out));
            }
        }
    }

    private static boolean canEncode(CharsetEncoder encoder, String text) {
        boolean[] all = {true};
        LongText.inPieces(text, piece -> all[0] &= encoder.canEncode(piece));
        return all[0];
    }

    private void write(Object value, OutputStream out) throws IOException {
        if (value instanceof byte[] bytes) {
            IOUtils.writeChunked(bytes, out);
        } else {
            try (var writer = new OutputStreamWriter(CloseShieldOutputStream.wrap(out), charset)) {
                LongText.inPieces(Values.text(value), writer::write);
            }
        }
    }

    private String name(Block block, int row) {
        return Values.text(requireNonNullElse(block.vector(name).get(row), ""));
    }

    private static Map<String, Object> variables(String fileName) {
        int dot = fileName.lastIndexOf('.');
        return Map.of(
                "fileName", fileName,
                "name", dot > 0 ? fileName.substring(0, dot) : fileName,
                "extension", dot > 0 ? fileName.substring(dot + 1) : "");
    }
}
