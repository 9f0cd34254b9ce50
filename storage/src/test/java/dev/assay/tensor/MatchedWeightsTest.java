package dev.assay.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MatchedWeightsTest {
    private static final Tensor TRAINED = floats(7, 8);
    private static final Tensor OTHER = floats(5, 6);

    @Test
    void tiedTensorThatWasLeftOutIsTakenFromItsTwin() {
        MatchedWeights result = transplant(Map.of("embed.weight", TRAINED, "norm.weight", OTHER), Map.of());

        assertThat(result.weights().byName())
                .isEqualTo(Map.of(
                        "embed.weight",
                        TRAINED,
                        "head.weight",
                        TRAINED,
                        "norm.weight",
                        OTHER,
                        "norm.num_batches_tracked",
                        Tensor.ofLongs(List.of(), 0)));
        assertThat(result.notes()).singleElement().asString().contains("head.weight", "tied to embed.weight");
    }

    @Test
    void copiesOfOneLayerKeepTheirOwnValues() {
        MatchedWeights result =
                transplant(Map.of("embed.weight", TRAINED, "head.weight", OTHER, "norm.weight", OTHER), Map.of());

        assertThat(result.weights().get("embed.weight")).isEqualTo(TRAINED);
        assertThat(result.weights().get("head.weight")).isEqualTo(OTHER);
        assertThat(result.notes()).isEmpty();
    }

    @Test
    void wrappedModelWithSharedNamesInItsMetadataFits() {
        MatchedWeights result = transplant(
                Map.of("_orig_mod.module.embed.weight", TRAINED, "_orig_mod.module.head.weight", OTHER),
                Map.of("_orig_mod.module.norm.weight", "_orig_mod.module.head.weight", "format", "pt"));

        assertThat(result.weights().get("norm.weight")).isEqualTo(OTHER);
        assertThat(result.notes()).singleElement().asString().contains("'_orig_mod.module.'");
    }

    @Test
    void freshModuleStartsFromTheSeedWhateverTheFileHas() {
        Map<String, Tensor> saved =
                Map.of("embed.weight", TRAINED, "norm.weight", OTHER, "head.weight", floats(1, 2, 3));

        assertThat(transplant(saved, Map.of(), "head").weights().get("head.weight"))
                .isEqualTo(model(1).get("head.weight"));
        assertThatThrownBy(() -> transplant(saved, Map.of(), "hea"))
                .hasMessageContaining("'hea', which is no tensor or module");
    }

    @Test
    void freshTensorDoesNotWipeTheOneThatItIsTiedTo() {
        List<Map<String, Tensor>> files = List.of(
                Map.of("embed.weight", TRAINED, "head.weight", TRAINED, "norm.weight", OTHER),
                Map.of("embed.weight", TRAINED, "norm.weight", OTHER),
                Map.of("head.weight", TRAINED, "norm.weight", OTHER));

        assertThat(files).allSatisfy(saved -> {
            MatchedWeights result = transplant(saved, Map.of(), "head");
            assertThat(result.weights().byName())
                    .containsEntry("embed.weight", TRAINED)
                    .containsEntry("head.weight", TRAINED);
            assertThat(result.notes()).anyMatch(note -> note.contains("head.weight") && note.contains("weights.fresh"));
            assertThat(transplant(saved, Map.of(), "head", "embed").weights().get("embed.weight"))
                    .isEqualTo(model(1).get("embed.weight"));
        });
    }

    @Test
    void freshTensorThatOnlyTheModelMayTieGetsANote() {
        MatchedWeights result = transplant(
                Map.of("embed.weight", TRAINED, "head.weight", OTHER, "norm.weight", OTHER), Map.of(), "head");

        assertThat(result.weights().get("head.weight")).isEqualTo(model(1).get("head.weight"));
        assertThat(result.notes())
                .singleElement()
                .asString()
                .contains("head.weight", "embed.weight", "if they are tied");
    }

    @Test
    void everyTensorThatDoesNotFitIsNamed() {
        Map<String, Tensor> saved = Map.of(
                "embed.weight",
                floats(1, 2, 3),
                "head.weight",
                floats(1, Float.NaN),
                "extra",
                OTHER,
                "norm.num_batches_tracked",
                Tensor.ofFloats(List.of(), 1));

        assertThatThrownBy(() -> transplant(saved, Map.of()))
                .hasMessageContainingAll(
                        "embed.weight has the shape [3], and the model's has [2]",
                        "extra is not in the model",
                        "head.weight holds values that are not finite",
                        "norm.num_batches_tracked holds real numbers, and the model's holds whole numbers",
                        "norm.weight is missing");
    }

    private static MatchedWeights transplant(Map<String, Tensor> saved, Map<String, String> metadata, String... fresh) {
        return MatchedWeights.of(
                new Safetensors.Contents(new Tensors(saved), metadata), model(1), model(2), List.of(fresh));
    }

    private static Tensors model(float seed) {
        return new Tensors(Map.of(
                "embed.weight",
                floats(seed, -seed),
                "head.weight",
                floats(seed, -seed),
                "norm.weight",
                floats(1, 1),
                "norm.num_batches_tracked",
                Tensor.ofLongs(List.of(), 0)));
    }

    private static Tensor floats(float... values) {
        return Tensor.ofFloats(List.of(values.length), values);
    }
}
