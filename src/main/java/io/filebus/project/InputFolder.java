package io.filebus.project;

import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lists a folder, a row for each entry.
 *
 * @param time which time {@code after} and {@code before} bound; by default the modification time
 */
public record InputFolder(
        String name,
        String connection,
        @Nullable String folder,
        @Nullable String mask,
        @Nullable Boolean subfolders,
        @Nullable FileTime time,
        @Nullable String after,
        @Nullable String before)
        implements Operator {

    public static final List<BusColumn> COLUMNS = List.of(
            new BusColumn("name", ColumnType.STRING),
            new BusColumn("path", ColumnType.STRING),
            new BusColumn("type", ColumnType.STRING),
            new BusColumn("size", ColumnType.INTEGER),
            new BusColumn("createdAt", ColumnType.INSTANT),
            new BusColumn("modifiedAt", ColumnType.INSTANT));
}
