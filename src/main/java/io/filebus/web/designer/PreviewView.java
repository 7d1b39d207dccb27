package io.filebus.web.designer;

import io.filebus.bus.Reject;
import io.filebus.catalog.Preview;
import io.filebus.web.Grid;
import java.util.List;

/** A preview as a page shows it, under the name of its bus. */
public record PreviewView(String name, Preview preview) {
    private static final int ROWS = 20;
    private static final int COLUMNS = 40;
    private static final int REJECTS = 5;

    public Grid grid() {
        return Grid.of(preview.rows(), shown(), COLUMNS);
    }

    public String summary() {
        int rows = shown();
        boolean all = !preview.more() && rows == preview.rows().size();
        String count = rows + (rows == 1 ? " row" : " rows");
        int columns = preview.rows().columns().size();
        String cut = columns > COLUMNS ? ", in " + COLUMNS + " of " + columns + " columns" : "";
        return rows == 0
                ? (all ? "No rows" : "No rows from the start of the input")
                : (all ? count : "The first " + count) + cut;
    }

    public List<Reject> rejects() {
        return preview.rejects().stream().limit(REJECTS).toList();
    }

    private int shown() {
        return Math.min(preview.rows().size(), ROWS);
    }
}
