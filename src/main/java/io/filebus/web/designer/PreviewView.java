package io.filebus.web.designer;

import io.filebus.bus.Block;
import io.filebus.bus.Reject;
import io.filebus.catalog.Preview;
import io.filebus.web.Grid;
import java.util.List;

/** A preview as a page shows it, under the name of its bus. */
public record PreviewView(String name, Preview preview) {
    private static final int ROWS = 20;
    private static final int CELLS = 2000;
    private static final int REJECTS = 5;

    public Grid grid() {
        return Grid.of(List.of(preview.rows()), shown());
    }

    public String summary() {
        int rows = shown();
        boolean all = !preview.more() && rows == preview.rows().size();
        String count = rows + (rows == 1 ? " row" : " rows");
        return rows == 0
                ? (all ? "No rows" : "No rows from the start of the input")
                : all ? count : "The first " + count;
    }

    public List<Reject> rejects() {
        return preview.rejects().stream().limit(REJECTS).toList();
    }

    private int shown() {
        Block rows = preview.rows();
        return Math.min(
                rows.size(), Math.clamp(CELLS / Math.max(1, rows.columns().size()), 1, ROWS));
    }
}
