package dev.assay.compute.scoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.Metrics;
import java.util.List;
import org.junit.jupiter.api.Test;

class MetricsTest {
    @Test
    void precisionAndRecallFollowFromTheMatrix() {
        ConfusionMatrix confusion = new ConfusionMatrix(4);
        confusion.add(new float[] {9, 0, 0, 0, 1, 1, 0, 0, -3, -1, -2, -4}, new long[] {0, 0, 0});
        confusion.add(new float[] {0, 5, 0, 0, 0, 5, 1, 0, 0, 5, 4, 0}, new long[] {1, 2, 2});

        Metrics.Classification metrics = confusion.metrics(null, null);

        assertThat(metrics.confusion())
                .containsExactly(
                        List.of(2L, 1L, 0L, 0L),
                        List.of(0L, 1L, 0L, 0L),
                        List.of(0L, 2L, 0L, 0L),
                        List.of(0L, 0L, 0L, 0L));
        assertThat(metrics.perClass())
                .containsExactly(
                        new Metrics.ClassScore(0, 3, 1.0, 2 / 3.0, 0.8),
                        new Metrics.ClassScore(1, 1, 0.25, 1.0, 0.4),
                        new Metrics.ClassScore(2, 2, null, 0.0, 0.0),
                        new Metrics.ClassScore(3, 0, null, null));
        assertThat(metrics.accuracy()).isEqualTo(0.5);
        assertThat(metrics.macroPrecision()).isCloseTo(1.25 / 3, within(1e-12));
        assertThat(metrics.macroRecall()).isCloseTo(5.0 / 9, within(1e-12));
        assertThat(metrics.macroF1()).isCloseTo(0.4, within(1e-12));
        assertThat(metrics.figures()).containsOnlyKeys("accuracy", "macroPrecision", "macroRecall", "macroF1");
        assertThat(metrics.mistakes()).containsExactly(new Metrics.Mistake(2, 1, 2), new Metrics.Mistake(0, 1, 1));
        assertThat(Json.parse(Json.bytes(metrics), Metrics.class)).isEqualTo(metrics);
    }

    @Test
    void tensOfThousandsOfClassesFitInASmallPayload() {
        int classes = 50_000;
        ConfusionMatrix confusion = new ConfusionMatrix(classes);
        for (int label = classes - 1_200; label < classes; label++) {
            confusion.add(new float[classes], new long[] {label});
        }

        Metrics.Classification metrics = confusion.metrics(null, null);

        assertThat(Json.bytes(metrics).length).isLessThan(100_000);
        assertThat(metrics.labels()).isEqualTo(1_200);
        assertThat(metrics.perClass()).hasSize(1_000).allMatch(score -> score.labels() == 1);
        assertThat(metrics.confusion()).isNull();
    }

    @Test
    void errorsAreInTheTargetsUnits() {
        Residuals residuals = new Residuals();
        residuals.add(new float[] {1}, new float[] {2});
        residuals.add(new float[] {4}, new float[] {-3});

        assertThat(residuals.metrics(10)).isEqualTo(new Metrics.Regression(2, 50, 40));
    }

    @Test
    void aucCountsOrderedPairsWithHalfForATieAndTellsConfidentScoresApart() {
        RocArea area = new RocArea(2);
        area.add(new float[] {0, 1, 0, 3, 0, 3}, new long[] {0, 0, 1});
        area.add(new float[] {0, 90, 0, 80}, new long[] {1, 0});

        assertThat(area.mean()).isCloseTo((1.5 + 3) / 6, within(1e-12));
    }

    @Test
    void aucIsMissingWithOneClassOrAScoreThatIsNoNumber() {
        RocArea alike = new RocArea(2);
        alike.add(new float[] {0, 1, 0, 2}, new long[] {1, 1});
        RocArea broken = new RocArea(2);
        broken.add(new float[] {0, 1, 0, Float.NaN}, new long[] {0, 1});

        assertThat(alike.mean()).isNull();
        assertThat(broken.mean()).isNull();
    }
}
