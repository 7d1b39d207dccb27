package io.filebus.operator;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.RefusedException;
import io.filebus.database.Mapping;
import io.filebus.format.BlockWriter;
import io.filebus.format.tree.Outline;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Trait;
import io.filebus.project.InvalidException;
import io.filebus.project.OutputFile;
import io.filebus.read.Writing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One file for all of a load's rows, also if there are none. */
final class FileOfRows implements FileShape {
    private final int[] positions;
    private final List<BusColumn> columns = new ArrayList<>();
    private final Writing writing;

    FileOfRows(OutputFile output, Format format, List<BusColumn> bus) {
        List<Column> chosen = output.columns() != null ? output.columns() : Writing.underTheirNames(format, bus);
        positions = Columns.positions(bus, chosen.stream().map(Column::name).toList());
        List<Column> typed = new ArrayList<>();
        for (Column column : chosen) {
            BusColumn source = bus.get(positions[typed.size()]);
            if (column.type() != null && column.type() != source.type()) {
                throw new InvalidException(
                        "columns[" + typed.size() + "].type",
                        "the bus has " + source.name() + " as " + source.type().withArticle()
                                + "; convert it with a computing operator");
            }
            columns.add(source);
            typed.add(column.withType(source.type()));
        }
        SettingsCheck.requireValid(new Layout(format, typed));
        writing = writing(format, typed);
    }

    /** Paths that cannot be written are refused on save. A project that 0.1.0 stored with them has names in their place. */
    private static Writing writing(Format format, List<Column> columns) {
        try {
            return new Writing(format, columns);
        } catch (RefusedException e) {
            if (!format.has(Trait.NODES)) {
                throw e;
            }
            return new Writing(
                    format.withRowPath(null),
                    columns.stream()
                            .map(column -> column.withSource(Outline.sourceOfName(column.heading(), format)))
                            .toList());
        }
    }

    @Override
    public Block fit(Block block, Mapping.Misfits misfits) {
        Block chosen = chosen(block);
        for (int column = 0; column < columns.size(); column++) {
            for (int row = 0; row < block.size(); row++) {
                String reason = writing.misfit(chosen, column, row);
                if (reason != null) {
                    misfits.add(row, columns.get(column).name(), "cannot be written: " + reason);
                }
            }
        }
        return block;
    }

    @Override
    public void files(Iterable<Block> blocks, Visitor visitor) throws IOException {
        visitor.file(Map.of(), out -> {
            try (BlockWriter writer = writing.open(out)) {
                for (Block block : blocks) {
                    writer.write(chosen(block));
                }
            }
        });
    }

    private Block chosen(Block block) {
        return block.withColumns(columns, Columns.pick(block.vectors(), positions));
    }
}
