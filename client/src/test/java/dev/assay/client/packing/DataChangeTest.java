package dev.assay.client.packing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.dataset.ModelInputs;
import dev.assay.workflow.message.Json;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DataChangeTest {
    private static final String ENCODING = """
            {"kind": "table", "label": "species", "columns": [
              {"name": "mass", "type": "number", "mean": 4200.0, "scale": 800.0},
              {"name": "island", "type": "category", "categories": ["Biscoe", "Dream"]}]}
            """;

    @Test
    void sameTableInAnotherNotationIsNoChange() {
        assertThat(change("\"kind\"", "\"decimal\": \",\", \"kind\""))
                .isEqualTo(new DataChange(Optional.empty(), false));
    }

    @Test
    void otherMeansAreOnlyARescaling() {
        assertThat(change("4200.0", "4100.5")).isEqualTo(new DataChange(Optional.empty(), true));
    }

    @Test
    void otherColumnsCategoriesOrLabelChangeTheMeaning() {
        assertThat(change("mass", "age").meaning())
                .contains("encoding.columns[0].name was \"mass\" and is now \"age\"");
        assertThat(change(", \"Dream\"", "").meaning())
                .contains("encoding.columns[1].categories[1] was \"Dream\" and is now absent");
        assertThat(change("species", "sex").meaning()).contains("encoding.label was \"species\" and is now \"sex\"");
    }

    private static DataChange change(String from, String to) {
        return DataChange.between(inputs(ENCODING), inputs(ENCODING.replace(from, to)));
    }

    private static ModelInputs inputs(String encoding) {
        return new ModelInputs(1, List.of(3), List.of("a", "b"), Json.parse(encoding.getBytes(UTF_8), JsonNode.class));
    }
}
