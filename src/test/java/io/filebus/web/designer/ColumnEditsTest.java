package io.filebus.web.designer;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.project.Documents;
import jakarta.json.JsonObject;
import java.util.List;
import org.junit.jupiter.api.Test;

class ColumnEditsTest {
    private static final String FOUND =
            "{'name':'id','type':'Integer'},{'name':'due','type':'Date','pattern':'dd.MM.yyyy'},{'name':'x'}";

    private final ColumnEdits edits = new ColumnEdits();

    private static List<JsonObject> columns(String json) {
        return Documents.parse("[" + json.replace('\'', '"') + "]")
                .asJsonArray()
                .getValuesAs(JsonObject.class);
    }

    @Test
    void keepsEachEditedKeyAndRefreshesTheOthers() {
        edits.merge(List.of(), columns(FOUND));
        edits.remove(columns("{'name':'x'}").getFirst());
        var edited = columns(
                "{'name':'order','source':'id','type':'Integer'},{'name':'due','type':'String'},{'name':'at','origin':'line'}");
        assertThat(edits.merge(edited, columns(FOUND.replace("Integer", "Decimal") + ",{'name':'new'}")))
                .isEqualTo(
                        columns(
                                "{'name':'order','source':'id','type':'Decimal'},{'name':'due','type':'String'},{'name':'new'},{'name':'at','origin':'line'}"));
    }

    @Test
    void bringsEditsBackAfterAWrongDelimiter() {
        edits.merge(List.of(), columns(FOUND));
        var edited = columns(FOUND.replace("'x'", "'x','description':'Mine'"));
        var wrong = edits.merge(edited, columns("{'name':'id;due;x'}"));
        assertThat(wrong).hasSize(1);
        assertThat(edits.merge(wrong, columns(FOUND))).isEqualTo(edited);
    }

    @Test
    void takesSavedColumnsTheirOrderAndTheirGapsAsEdits() {
        var saved = columns("{'name':'x','type':'String'},{'name':'id','type':'Decimal'}");
        edits.know(saved, columns(FOUND));
        assertThat(edits.merge(saved, columns(FOUND))).isEqualTo(saved);
        assertThat(edits.leftOut()).containsExactly(columns(FOUND).get(1));
        assertThat(edits.merge(saved, columns(FOUND + ",{'name':'new'}")))
                .containsExactly(
                        saved.get(0), saved.get(1), columns("{'name':'new'}").getFirst());
    }
}
