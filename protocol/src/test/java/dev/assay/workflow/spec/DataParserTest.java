package dev.assay.workflow.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import dev.assay.workflow.spec.ReadingOptions.Format;
import dev.assay.workflow.spec.ReadingOptions.Task;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataParserTest {
    @Test
    void withoutOptionsAllIsDetected() {
        assertThat(parse("'label': 5")).isEqualTo(new DataSpec("rows", "5", null));
        assertThat(ReadingOptions.DETECTED.keysSet()).isEmpty();
    }

    @Test
    void everyOptionIsReadAndSurvivesAsJson() {
        DataSpec data = parse("""
                'task': 'regression', 'format': 'table', 'charset': 'latin2', 'separator': 'tab', 'decimal': 'comma',
                'header': false, 'drop': ['id', 3], 'types': {'zip': 'category'}, 'missing': -999, 'dateOrder': 'dmy',
                'inputs': 'x', 'tokens': true, 'vocabulary': 99, 'context': 8, 'imageSize': 32, 'channels': 1""");

        assertThat(data.reading())
                .isEqualTo(new ReadingOptions(
                        Task.REGRESSION,
                        Format.TABLE,
                        "latin2",
                        '\t',
                        ',',
                        false,
                        List.of(),
                        List.of("id", "3"),
                        Map.of("zip", ColumnType.CATEGORY),
                        List.of("-999"),
                        DateOrder.DMY,
                        "x",
                        true,
                        99,
                        8,
                        List.of(32, 32),
                        1));
        assertThat(Json.parse(Json.bytes(data), DataSpec.class)).isEqualTo(data);
    }

    @Test
    void textThatReadsAsNoNumberIsStillText() {
        assertThat(parse("'missing': ['NaN', 'Infinity']").reading().missing()).containsExactly("NaN", "Infinity");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'contxt': 8                  | Did you mean 'context'?
            'context': 0                 | data.context: expected a whole number from 1
            'task': 'regresion'          | Did you mean 'regression'?
            'separator': 'ab'            | data.separator: expected tab
            'decimal': 'dot'             | data.decimal: expected point or comma
            'header': 'maybe'            | data.header: expected true or false
            'drop': [true]               | data.drop: expected a list of texts
            'drop': 'a', 'columns': 'b'  | data.drop: cannot stand beside columns
            'types': ['a']               | data.types: expected keys with values
            'types': {'a': 'text'}       | data.types.a: unknown value 'text'
            'imageSize': [1, 2, 3]       | data.imageSize: expected one side
            'channels': 2                | data.channels: expected 1 for grey
            """)
    void badOptionIsRefusedAtItsKey(String keys, String message) {
        assertThatThrownBy(() -> parse(keys))
                .isInstanceOf(InvalidJobException.class)
                .hasMessageContaining(message);
    }

    private static DataSpec parse(String keys) {
        String json = ("{'path': 'rows', " + keys + "}").replace('\'', '"');
        return DataSpec.parse(Json.parse(json.getBytes(StandardCharsets.UTF_8), JsonNode.class));
    }
}
