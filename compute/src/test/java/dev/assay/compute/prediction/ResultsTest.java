package dev.assay.compute.prediction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.compute.model.ResultPieces;
import dev.assay.dataset.Schema;
import dev.assay.dataset.reading.Caption;
import dev.assay.executor.Tensor;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.inference.Part;
import dev.assay.workflow.message.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ResultsTest {
    private static final Caption PLAIN = new Caption(null, null);

    @Test
    void noNameBecomesAFormulaAndNumbersStayNumbers() {
        ScoreTable table = table(List.of("=1+1", "-1", "a;@b"), "{}");
        table.add(
                floats(0, -999, -999, -999, 0, -999, -999, -999, 0, Float.NaN, 0, 0),
                List.of(new Caption("+x,y.png", 0), new Caption("b", 0), new Caption("c", null), new Caption("d", 0)));

        assertThat(new String(table.finish(), UTF_8).lines())
                .containsExactly(
                        "row,file,label,score,score_=1+1,score_-1,score_a;'@b",
                        "1,\"'+x,y.png\",'=1+1,1.0,1.0,0.0,0.0",
                        "2,b,-1,1.0,0.0,1.0,0.0",
                        "3,c,a;'@b,1.0,0.0,0.0,1.0",
                        "4,d,,NaN,NaN,NaN,NaN");
        assertThat(table.accuracy()).isEqualTo(1 / 3.0);
    }

    @Test
    void regressionIsInTheRawTargetsUnits() {
        ScoreTable table = table(List.of(), "{\"target\": {\"mean\": 100, \"scale\": 20}}");
        table.add(floats(0.5f, -6), List.of(PLAIN, PLAIN));

        assertThat(new String(table.finish(), UTF_8)).isEqualTo("row,value\n1,110.0\n2,-20.0\n");
        assertThat(table.accuracy()).isNull();
    }

    @Test
    void resultOfAnyOtherLayoutIsRefused() {
        Computation computation = computation(schema(List.of(), "{}"));
        Part part = new Part(0, 0, 5);
        byte[] sound = ResultPieces.encode(List.of(new byte[16], new byte[4]));

        assertThat(ResultPieces.decode(sound, computation, part).orElseThrow()).hasSize(2);
        assertThat(ResultPieces.decode(ResultPieces.encode(List.of(new byte[4], new byte[16])), computation, part))
                .isEmpty();
        for (int length = 0; length < 2 * sound.length; length++) {
            assertThat(ResultPieces.decode(Arrays.copyOf(sound, length), computation, part)
                            .isPresent())
                    .isEqualTo(length == sound.length);
        }
    }

    private static ScoreTable table(List<String> classes, String encoding) {
        Schema schema = schema(classes, encoding);
        return new ScoreTable(schema, computation(schema));
    }

    private static Schema schema(List<String> classes, String encoding) {
        return new Schema(
                List.of(1), Schema.Storage.FLOAT, classes, Json.parse(encoding.getBytes(UTF_8), JsonNode.class));
    }

    private static Computation computation(Schema schema) {
        return new Computation("djl", schema.modelSpec(Map.of(), null), 4, false);
    }

    private static byte[] floats(float... values) {
        return Tensor.ofFloats(List.of(values.length), values).data().array();
    }
}
