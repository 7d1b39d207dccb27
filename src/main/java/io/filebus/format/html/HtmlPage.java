package io.filebus.format.html;

import io.filebus.bus.RefusedException;
import io.filebus.format.MarkedTables;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.Text;
import io.filebus.format.workbook.Workbook;
import io.filebus.layout.Format;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A web page as a workbook. As in Excel, its one sheet has all its tables, each under the one before. */
public final class HtmlPage implements Workbook {
    private static final Sheet WHOLE = new Sheet("Page", false, "");
    private static final String TAG = "<table";

    private final Source source;
    private final Format format;

    public HtmlPage(Source source, Format format) {
        this.source = source;
        this.format = format;
    }

    public static MarkedTables open(Source source, Format format) throws IOException {
        return new HtmlReader(source, format);
    }

    /** A search for the tag, which is much quicker than parsing the page. */
    public static boolean mayHaveSeveralTables(Source source, Format format) throws IOException {
        int tables = 0;
        try (var text = new Text(source, format.charset())) {
            char[] chars = new char[Text.BUFFER_SIZE];
            for (int count, matched = 0; tables < 2 && (count = text.read(chars)) >= 0; ) {
                for (int i = 0; i < count; i++) {
                    matched = chars[i] == '<'
                            ? 1
                            : Character.toLowerCase(chars[i]) == TAG.charAt(matched) ? matched + 1 : 0;
                    tables += matched / TAG.length();
                    matched %= TAG.length();
                }
            }
        }
        return tables > 1;
    }

    /** Whether the last part of a page looks like its end. Only reading it all tells for sure. */
    public static boolean isClosedBy(CharSequence end) {
        return PageEnd.looksClosed(end);
    }

    @Override
    public List<Sheet> sheets() {
        return List.of(WHOLE);
    }

    @Override
    public List<Sheet> matching(String glob) {
        return sheets();
    }

    /** The name of another workbook's sheet stands for the page, which has no name to compare. A later position does not. */
    @Override
    public Sheet sheet(@Nullable String wanted) {
        if (wanted != null && wanted.matches("[2-9]|[1-9][0-9]")) {
            throw new RefusedException("The file is a web page, which has no sheet " + wanted
                    + ". Leave format.sheet out. To read one of its tables, set format.table.");
        }
        return WHOLE;
    }

    @Override
    public RecordReader rows(Sheet sheet) throws IOException {
        return open(source, format);
    }

    @Override
    public void close() {}
}
