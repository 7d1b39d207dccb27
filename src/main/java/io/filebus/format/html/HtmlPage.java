package io.filebus.format.html;

import io.filebus.bus.RefusedException;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.workbook.Workbook;
import io.filebus.layout.Format;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A web page as a workbook. As in Excel, its one sheet has all its tables, each under the one before. */
public final class HtmlPage implements Workbook {
    private static final Sheet WHOLE = new Sheet("Page", false, "");

    private final Source source;
    private final Format format;

    public HtmlPage(Source source, Format format) {
        this.source = source;
        this.format = format;
    }

    public static RecordReader open(Source source, Format format) throws IOException {
        return new HtmlReader(source, format);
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
