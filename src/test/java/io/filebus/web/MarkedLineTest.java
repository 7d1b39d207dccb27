package io.filebus.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.service.RejectView;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MarkedLineTest {
    private static String marked(String column, String raw, String line, String... cells) {
        Map<String, String> row = new LinkedHashMap<>();
        for (int i = 0; i < cells.length; i += 2) {
            row.put(cells[i], cells[i + 1]);
        }
        var shown = MarkedLine.of(new RejectView(1, 1, "a.csv", 2, column, raw, "bad", row, false), line);
        return shown.before() + "[" + shown.place() + "]" + shown.after();
    }

    @Test
    void marksTheCellAtFaultThoughItsTextComesEarlier() {
        assertThat(marked("qty", "x", "box;x;x", "name", "box", "size", "x", "qty", "x"))
                .isEqualTo("box;x;[x]");
    }

    @Test
    void showsTheCellsWhereTheLineDoesNotTellThePlace() {
        assertThat(marked("qty", "x", "x;box", "name", "box", "qty", "x")).isEqualTo("box │ [x]");
        assertThat(marked("qty", "x", null, "qty", "x", "name", "box")).isEqualTo("[x] │ box");
    }

    @Test
    void marksAWholeRecord() {
        assertThat(marked(null, "1,2,3", "1,\"2\",3")).isEqualTo("[1,\"2\",3]");
    }
}
