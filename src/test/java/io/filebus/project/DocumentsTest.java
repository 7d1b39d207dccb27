package io.filebus.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.filebus.bus.ColumnType;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentsTest {
    private static final String PROJECT = """
            {"enabled": true,
             "parameters": [{"name": "site", "type": "String", "required": true, "default": "WAW"},
                            {"name": "ids", "type": "ArrayDouble", "default": [1.10, 2]}],
             "operators": [
               {"type": "inputFile", "name": "orders", "connection": "inbox", "mask": "*.csv", "recognition": "all",
                "format": {"type": "csv"}, "columns": [{"name": "at", "type": "DateTime"}],
                "afterRead": {"action": "move", "to": "processed"}},
               {"type": "outputBus", "name": "keep", "from": "orders"}],
             "triggers": [{"type": "file", "operator": "orders", "parameters": {"site": "KRK"}}]}
            """;

    @Test
    void writesWhatItRead() {
        Project project = Documents.read(PROJECT, Project.class);

        InputFile input = project.operatorsOf(InputFile.class).getFirst();
        assertThat(input.format().type()).isEqualTo(FormatType.CSV);
        assertThat(input.columns().getFirst().type()).isEqualTo(ColumnType.DATE_TIME);
        assertThat(Documents.write(project)).isEqualTo(Documents.parse(PROJECT).toString());
    }

    @Test
    void writesAMemberOfAFamilyWithItsType() {
        String json = "{\"type\":\"folder\",\"path\":\"in\"}";

        assertThat(Documents.write(Documents.read(json, Connection.class))).isEqualTo(json);
    }

    @Test
    void takesWordsInAnyCase() {
        Layout layout = Documents.read("{\"format\": {\"type\": \"CSV\"}}", Layout.class);

        assertThat(layout.format().type()).isEqualTo(FormatType.CSV);
    }

    @Test
    void namesEveryFieldAtFault() {
        String json = """
                {"enabled": "yes", "operators": [
                  {"name": "a", "type": "inputFile", "settleSeconds": -1, "format": {"delimter": ";"}},
                  {"name": "b", "type": "outputBuss"}]}
                """;

        var invalid = catchThrowableOfType(InvalidException.class, () -> Documents.read(json, Project.class));

        assertThat(invalid.problems())
                .extracting(Problem::field)
                .containsExactly(
                        "enabled",
                        "operators[0].connection",
                        "operators[0].settleSeconds",
                        "operators[0].format.delimter",
                        "operators[1].type");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{", "{} {}", "[]", "null", "{\"format\": 1}"})
    void refusesWhatIsNoDocument(String json) {
        assertThatThrownBy(() -> Documents.read(json, Layout.class)).isInstanceOf(InvalidException.class);
    }
}
