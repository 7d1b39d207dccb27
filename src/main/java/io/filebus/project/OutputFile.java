package io.filebus.project;

import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of a load to a file in a folder connection; as text or binary, to a file a row.
 *
 * @param format its type is by default that of the name's extension
 * @param columns the columns to write, and how; by default all
 * @param column for text and binary, the content
 * @param nameColumn for text and binary, the column that gives {@code fileName}, {@code name} and {@code extension}
 */
@RecordBuilder
public record OutputFile(
        String name,
        String from,
        String connection,
        @Nullable String folder,
        String fileName,
        @Nullable Format format,
        @Nullable List<Column> columns,
        @Nullable String column,
        @Nullable String nameColumn)
        implements Operator.Output, OutputFileBuilder.With {}
