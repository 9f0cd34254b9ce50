package dev.assay.dataset.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.dataset.Schema;
import dev.assay.executor.Tensor;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PredictionInputTest {
    private final List<Tensor> inputs = new ArrayList<>();
    private final List<Caption> captions = new ArrayList<>();
    private Samples samples;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        samples = new Samples(folder);
    }

    @Test
    void tableGivesTheSameInputsWithAndWithoutItsLabel() {
        Schema schema = samples.read(Samples.table()).schema();

        assertThat(read(samples.write("width,depth,kind\n1,2,TEA\n3,4,\n5,6,juice\n"), schema))
                .containsExactly(1, null, -1);
        List<Tensor> labelled = List.copyOf(inputs);
        assertThat(read(samples.write("depth;width\n2;1\n4;3\n6;5\n"), schema)).containsOnlyNulls();
        assertThat(inputs).isEqualTo(labelled);
    }

    @Test
    void tableMayBeOneColumnOrHaveNoHeader() {
        Schema one = samples.read(Samples.table("size,y", 20, row -> row + ".5," + row % 2))
                .schema();
        assertThat(read(samples.write("size\n1.5\n2.5\n"), one)).hasSize(2);

        Schema bare = samples.read(
                        samples.write(Samples.table(
                                "1,0.25,0.125", 20, row -> row % 2 + "," + row + ".5," + row * row + ".5")),
                        "1")
                .schema();
        assertThat(read(samples.write("1,4.5,3.5\n0,2.5,5.5\n"), bare)).containsExactly(1, 0);
        List<Tensor> labelled = List.copyOf(inputs);
        assertThat(read(samples.write("4.5,3.5\n2.5,5.5\n"), bare)).containsOnlyNulls();
        assertThat(inputs).isEqualTo(labelled);
    }

    @Test
    void idxFolderAndItsTestFileGiveTheTestImages() {
        samples.write("idx/train-images-idx3-ubyte", Samples.images(12));
        samples.write("idx/train-labels-idx1-ubyte", Samples.labels(12, row -> row % 3));
        Path test = samples.write("idx/t10k-images-idx3-ubyte.gz", Samples.gzip(Samples.images(2)));
        samples.write("idx/t10k-labels-idx1-ubyte.gz", Samples.gzip(Samples.labels(2, row -> 2 - row)));
        Schema schema = samples.read(test.getParent(), null).schema();

        assertThat(read(test.getParent(), schema)).containsExactly(2, 1);
        assertThat(read(test, schema)).containsExactly(2, 1);
        assertThat(inputs.get(1).toFloats()[0]).isEqualTo(6 / 255f);
        assertThatThrownBy(() -> read(samples.write("turned", Samples.idx(new byte[6], 1, 3, 2)), schema))
                .hasMessageContainingAll("turned", "[3, 2]");
        assertThatThrownBy(() -> read(samples.write(Samples.table()), schema))
                .hasMessageContainingAll("table.csv", "pixels");

        byte[] image = SampleImages.grey(4, 6, at -> at);
        List.of("new/2/a.png", "new/0/b.png", "new/c.png").forEach(name -> samples.write(name, image));
        assertThat(read(samples.folder().resolve("new"), schema)).containsExactly(0, 2, null);
        assertThat(captions).extracting(Caption::file).containsExactly("0/b.png", "2/a.png", "c.png");
    }

    @Test
    void arraysGiveTheirTestSplitAndNeedNoLabels() {
        byte[] test = SampleArrays.npy("<f4", at -> at, 2, 3);
        Path archive = samples.write(
                "arrays.npz",
                SampleArrays.npz(Map.of(
                        "x_train",
                        SampleArrays.npy("<f4", at -> at * at, 10, 3),
                        "y_train",
                        SampleArrays.npy("<i4", row -> row % 2, 10),
                        "x_test",
                        test,
                        "y_test",
                        SampleArrays.npy("<i4", row -> 1 - row, 2))));
        Schema schema = samples.read(archive, null).schema();

        assertThat(read(archive, schema)).containsExactly(1, 0);
        List<Tensor> labelled = List.copyOf(inputs);
        assertThat(read(samples.write("lone.npy", test), schema)).containsOnlyNulls();
        assertThat(inputs).isEqualTo(labelled);
        assertThat(read(samples.write("last.npy", SampleArrays.npy("<f4", at -> at % 2, 2, 4)), schema))
                .containsExactly(1, 1);
        assertThatThrownBy(() -> read(samples.write("wide.npy", SampleArrays.npy("<f4", at -> at, 2, 9)), schema))
                .hasMessageContainingAll("wide.npy", "row 0", "the model takes 3");
    }

    @Test
    void validationArraysAreHeldOutAndTestArraysArePredictedOn() {
        Map<String, byte[]> arrays = new HashMap<>();
        Map.of("train", 10, "val", 3, "test", 2).forEach((split, rows) -> {
            arrays.put("x_" + split, SampleArrays.npy("<f4", at -> at, rows, 2));
            arrays.put("y_" + split, SampleArrays.npy("<i4", row -> row % 2, rows));
        });
        Path archive = samples.write("arrays.npz", SampleArrays.npz(arrays));
        Samples.Read read = samples.read(archive, null);

        assertThat(read.test()).hasSize(3);
        assertThat(read(archive, read.schema())).hasSize(2);
    }

    @Test
    void eachLineOfATextIsAPromptThatIsFilledUpAtItsStart() {
        Schema schema = samples.readWith(samples.write("book.txt", Samples.utf8("abc\n".repeat(30))), "'context': 3")
                .schema();

        assertThat(read(samples.write("prompts.txt", Samples.utf8("c\nabca\n")), schema))
                .hasSize(2);
        assertThat(inputs).extracting(Tensor::toLongs).containsExactly(new long[] {0, 0, 3}, new long[] {2, 3, 1});
        assertThatThrownBy(() -> read(samples.write("odd.txt", Samples.utf8("a\nz\n")), schema))
                .hasMessageContainingAll("odd.txt", "line 2", "'z'");
    }

    /** Returns each row's class. */
    private List<Integer> read(Path path, Schema schema) {
        inputs.clear();
        captions.clear();
        DatasetReader.readInputs(path, schema, ReadingOptions.DETECTED, (row, caption) -> {
            inputs.add(row);
            captions.add(caption);
        });
        return captions.stream().map(Caption::truth).toList();
    }
}
