package io.filebus.format.html;

import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.format.workbook.Workbook;
import io.filebus.layout.Format;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A web page as a workbook. As in Excel, its one sheet has all its tables, each under the one before. A sheet's
 * position picks one table alone.
 */
public final class HtmlPage implements Workbook {
    private static final Sheet WHOLE = new Sheet("Page", false, "0");
    private static final Pattern TABLE_TAG = Pattern.compile("(?i)<(t[dhr]|/table|/body|/html)(?=[\\s>]|$)");

    private final Source source;
    private final Format format;

    public HtmlPage(Source source, Format format) {
        this.source = source;
        this.format = format;
    }

    public static RecordReader open(Source source, Format format) throws IOException {
        var page = new HtmlPage(source, format);
        return page.rows(page.sheet(Workbook.wanted(source, format)));
    }

    /** Whether the end of a page closes its last table. HTML parsers close it themselves, and so hide a cut. */
    public static boolean isClosedBy(CharSequence end) {
        boolean closed = false;
        for (Matcher tag = TABLE_TAG.matcher(end); tag.find(); ) {
            closed = tag.group(1).startsWith("/");
        }
        return closed;
    }

    @Override
    public List<Sheet> sheets() {
        return List.of(WHOLE);
    }

    @Override
    public List<Sheet> matching(String glob) {
        return sheets();
    }

    /** The name of another workbook's sheet stands for the page, which has no name to compare. */
    @Override
    public Sheet sheet(@Nullable String wanted) {
        return wanted != null && wanted.matches("[1-9][0-9]{0,2}") ? new Sheet(wanted, false, wanted) : WHOLE;
    }

    @Override
    public RecordReader rows(Sheet sheet) throws IOException {
        return new HtmlReader(new TableRows(source, format), Integer.parseInt(sheet.id()), format.limitsInForce());
    }

    @Override
    public void close() {}
}
