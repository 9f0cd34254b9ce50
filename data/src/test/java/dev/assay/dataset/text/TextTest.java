package dev.assay.dataset.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.dataset.reading.Samples;
import dev.assay.executor.Batch;
import dev.assay.executor.ModelSpec;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextTest {
    private static final String PROSE = IntStream.range(0, 60)
            .mapToObj(line -> "Café " + "au lait ".repeat(line % 4) + "\ud83d\ude00, she said.\n")
            .collect(Collectors.joining());

    private Samples samples;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        samples = new Samples(folder);
    }

    @Test
    void eachLabelIsTheNextCharacterAndNoCharacterIsInTwoRows() {
        // No character occurs twice, so each one tells where it stands.
        String text = IntStream.range(0, 103)
                .mapToObj(at -> Character.toString(0x4e00 + at))
                .collect(Collectors.joining());
        Samples.Read read = samples.readWith(book(text), "'context': 4");
        Batch batch = Samples.batch(read);

        assertThat(read.schema().modelSpec(Map.of(), null))
                .isEqualTo(new ModelSpec(Map.of(), List.of(4), 103, List.of(4), 103, null));
        assertThat(read.test()).hasSize(4);
        assertThat(batch.inputs().shape()).isEqualTo(batch.labels().shape()).containsExactly(20, 4);
        long[] inputs = batch.inputs().toLongs();
        assertThat(batch.labels().toLongs())
                .isEqualTo(Arrays.stream(inputs).map(id -> id + 1).toArray());
        assertThat(Arrays.stream(inputs).sorted().toArray())
                .isEqualTo(IntStream.range(0, 100)
                        .filter(at -> at % 5 != 4)
                        .asLongStream()
                        .toArray());
    }

    @Test
    void lineEndsAndCharacterSetsDoNotChangeTheDataset() {
        Samples.Read clean = samples.readWith(book(PROSE), "");

        assertThat(clean.schema().inputShape()).containsExactly(64);
        assertThat(clean.schema().classes()).startsWith("\n", " ").endsWith("é", "\ud83d\ude00");
        assertThat(Stream.of(
                        Samples.utf8("\ufeff" + PROSE.replace("\n", "\r\n")),
                        Samples.utf8(PROSE.replace('\n', '\r')),
                        PROSE.getBytes(StandardCharsets.UTF_16),
                        Samples.gzip(Samples.utf8(PROSE))))
                .allSatisfy(saved -> assertThat(samples.readWith(samples.write("book.txt", saved), "")
                                .sha256())
                        .isEqualTo(clean.sha256()));
    }

    @Test
    void tableSavedAsTxtIsATableUnlessTheJobSaysOtherwise() {
        Path file = book(Samples.table().replace(',', '\t'));

        assertThat(samples.readWith(file, "").schema().tokens()).isZero();
        assertThat(samples.readWith(file, "'context': 8").schema().tokens()).isPositive();
    }

    @Test
    void whatCannotBeLearntIsRefused() {
        assertThat(samples.refusalWith(book("Too short."), "")).contains("too few rows", "data.context");
        assertThat(samples.refusalWith(book("a".repeat(999)), "")).contains("a single token");
        assertThat(samples.refusalWith(book(PROSE), "'task': 'regression'")).contains("data.task");
    }

    private Path book(String text) {
        return samples.write("book.txt", Samples.utf8(text));
    }
}
