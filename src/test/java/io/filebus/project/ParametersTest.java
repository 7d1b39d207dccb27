package io.filebus.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import jakarta.json.JsonValue;
import java.time.ZonedDateTime;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParametersTest {
    private static Project project(String parameters) {
        return Documents.read("""
                {"parameters": [%s], "operators": [{"name": "in", "type": "inputFile", "connection": "inbox"},
                 {"name": "set", "type": "outputParameters", "from": "in", "parameters": [{"name": "later"}]}]}
                """.formatted(parameters.replace('\'', '"')), Project.class);
    }

    private static Parameters bind(String type, String json) {
        return Parameters.bind(project("{'name': 'p', 'type': '" + type + "'}"), Map.of("p", Documents.parse(json)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            String;       "";                    ""
            Integer;      9223372036854775807;   9223372036854775807
            Integer;      "23";                  23
            Decimal;      12345678901234567.890; 12345678901234567.890
            Double;       0.1;                   0.1
            Double;       0.10000000000000001;   0.1
            DateTime;     "2026-01-31";          "2026-01-31T00:00:00"
            DateTime;     "2026-01-31 10:15";    "2026-01-31T10:15:00"
            Boolean;      "true";                true
            Blob;         "AAE=";                "AAE="
            ArrayString;  ["a"];                 ["a"]
            ArrayInteger; "[2, 3]";              [2,3]
            ArrayDouble;  [1.1, 2];              [1.1,2.0]
            """)
    void takes(String type, String given, String recorded) {
        assertThat(bind(type, given).json().get("p")).hasToString(recorded);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            String;       1
            Integer;      1.5
            Integer;      "abc"
            Integer;      9223372036854775808
            Decimal;      1e999999999
            Double;       1e999
            DateTime;     "2026-02-30"
            DateTime;     "2026-01-31T10:00:00Z"
            Boolean;      1
            Blob;         "%%"
            ArrayInteger; [1, null]
            ArrayString;  "a"
            """)
    void refuses(String type, String given) {
        assertThatThrownBy(() -> bind(type, given))
                .isInstanceOf(InvalidException.class)
                .hasMessageStartingWith("parameters.p: ");
    }

    @Test
    void namesWhatIsMissingOrUnknown() {
        Project project = project("""
                {'name': 'site', 'type': 'String', 'required': true}, {'name': 'later', 'type': 'String', 'required': true},
                {'name': 'mode', 'type': 'String', 'required': true, 'default': 'test'}""");

        var invalid = catchThrowableOfType(
                InvalidException.class, () -> Parameters.bind(project, Map.of("sight", JsonValue.TRUE)));

        assertThat(invalid.problems())
                .extracting(Problem::field)
                .containsExactly("parameters.sight", "parameters.site");
    }

    @Test
    void fillsSettingsOnce() {
        Project project = project(
                "{'name': 'day', 'type': 'DateTime', 'default': '2026-01-31'}, {'name': 'name', 'type': 'String', 'default': 'x'}");
        Parameters parameters = Parameters.bind(project, Map.of()).with(Map.of("in.path", JsonValues.json("${day}$1")));
        Map<String, Object> variables = Map.of("name", "a", "date", ZonedDateTime.parse("2026-03-04T05:06:00Z"));

        assertThat(parameters.fill("${day:yyyyMMdd}/${in.path}/${name}")).isEqualTo("20260131/${day}$1/x");
        assertThat(parameters.fill("${name}-${date}-${date:HH:mm}", variables)).isEqualTo("a-2026-03-04-05:06");
        assertThatThrownBy(() -> parameters.fill("${in.files}"))
                .isInstanceOf(InvalidException.class)
                .hasMessageContaining("has no value");
    }
}
