package io.filebus.format.html;

import io.filebus.bus.RefusedException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * A page's text, and a mark after it. An HTML parser closes open tables itself, and so hides a cut, but where it puts
 * the mark shows whether one was open.
 */
final class PageEnd extends Reader {
    private static final String MARK = "filebus-end-of-page";

    /** First ends any tag, comment or raw text that would swallow the mark. Outside a table, the parser ignores the cell. */
    private static final String AFTER =
            "\"'>\"'>--></script></style></textarea></title></iframe></noscript><td><script id=" + MARK + "></script>";

    private static final int TAIL = 64 << 10;
    private static final Pattern NO_MARKUP =
            Pattern.compile("(?is)<!--.*?(-->|\\z)|<(script|style)[\\s>].*?(</\\2\\s*>|\\z)");
    private static final Pattern TAG = Pattern.compile("(?i)<(t[dhr]|/table|/body|/html)(?=[\\s>]|\\z)");
    private static final Pattern CLOSED_AROUND_TABLE =
            Pattern.compile("(?i)</tr>\\s*+(</t(body|foot)>\\s*+)?(</(div|center)>\\s*+){1,20}\\z");

    private final Reader text;
    private final StringBuilder tail = new StringBuilder();
    private @Nullable Reader after;

    PageEnd(Reader text) {
        this.text = text;
    }

    static boolean looksClosed(CharSequence end) {
        String markup = NO_MARKUP.matcher(end).replaceAll("").strip();
        String last = lastTag(markup);
        return last.startsWith("/") || (last.isEmpty() && markup.endsWith("</script>")) || isFinished(end);
    }

    /** Whether the writer closed what is around the last table, if not the table itself. */
    private static boolean isFinished(CharSequence end) {
        String markup = NO_MARKUP.matcher(end).replaceAll("");
        return lastTag(markup).matches("(?i)/body|/html")
                || CLOSED_AROUND_TABLE.matcher(markup).find();
    }

    private static String lastTag(String markup) {
        String last = "";
        for (Matcher tag = TAG.matcher(markup); tag.find(); ) {
            last = tag.group(1);
        }
        return last;
    }

    /** Refuses the page if this is the mark, in a table. */
    static void check(Element element) {
        if (element.nameIs("script") && element.id().equals(MARK) && element.closest("table") != null) {
            throw new RefusedException(
                    "The HTML file ends inside a table, as if cut off. Ask the sender for it again.");
        }
    }

    @Override
    public int read(char[] into, int offset, int most) throws IOException {
        if (after == null) {
            int read = text.read(into, offset, most);
            if (read >= 0) {
                tail.delete(0, tail.length() > 2 * TAIL ? TAIL : 0).append(into, offset, read);
                return read;
            }
            after = new StringReader(isFinished(tail) ? "" : AFTER);
        }
        return after.read(into, offset, most);
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
