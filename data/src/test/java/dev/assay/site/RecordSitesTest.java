package dev.assay.site;

import static dev.assay.dataset.records.RecordSamples.lines;
import static dev.assay.dataset.records.RecordSamples.reviews;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.dataset.BatchBuilder;
import dev.assay.dataset.Schema;
import dev.assay.dataset.reading.Samples;
import dev.assay.dataset.records.RecordSamples;
import dev.assay.executor.Batch;
import dev.assay.executor.Records;
import dev.assay.workflow.message.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordSitesTest {
    @TempDir
    Path folder;

    private Sites sites;

    @BeforeEach
    void startSites() {
        sites = new Sites(folder);
        sites.options("'label': 'mood'");
    }

    @AfterEach
    void stopSites() {
        sites.close();
    }

    @Test
    void sitesShareClassesAndTellNoField() {
        hold("north", lines(50, row -> "{'secret': 'abc', 'mood': 'good'}"));
        hold("south", lines(50, row -> "{'secret': 'abcdefg', 'mood': '" + (row < 2 ? "rare" : "bad") + "'}"));
        assertThat(Json.pretty(sites.surveys().values())).doesNotContain("secret", "abc", "rare");

        Schema pooled = sites.pool().schema();
        assertThat(pooled.records()).isEqualTo(Records.LABELLED);
        assertThat(pooled.classes()).containsExactly("bad", "good");
        assertThat(pooled.inputShape()).containsExactly(18);
        Batch batch = firstRow("north", pooled);
        assertThat(RecordSamples.texts(batch.inputs())).containsExactly("{'secret':'abc'}");
        assertThat(batch.labels().toLongs()).containsExactly(1);
    }

    @Test
    void recordsPoolWithoutALabelOrWithAQuantity() {
        hold("north", lines(50, row -> "{'t': 'a', 'y': " + row + ".5}"));
        sites.options("'drop': ['y']");
        Schema unlabelled = sites.pool().schema();
        assertThat(unlabelled.records()).isEqualTo(Records.UNLABELLED);
        assertThat(firstRow("north", unlabelled).labels().toFloats()).containsExactly(0);

        sites.options("'label': 'y'");
        assertThat(sites.pool().schema().targetMean()).isBetween(20.0, 30.0);
        assertThatThrownBy(() -> firstRow("north", unlabelled)).hasMessageContaining("no longer fits");
    }

    @Test
    void aRefusalQuotesNothingOfTheFile() {
        hold("north", lines(50, row -> row == 2 ? "secret" : "{'t': 'a', 'mood': 'good'}"));
        assertThatThrownBy(sites::surveys)
                .hasMessageContaining("line 3")
                .hasMessageNotContainingAny("secret", "north.jsonl");
    }

    @Test
    void aSurveyOfRecordsIsHeldToItsBounds() {
        hold("north", reviews(50));
        String json = new String(Json.bytes(sites.host("north").survey(Sites.JOB, sites.spec())), UTF_8);
        for (String wrong : List.of(
                json.replaceAll("\\[\\d+]", "[2000000]"),
                json.replaceAll("\\[\\d+]", "[2,2]"),
                json.replace("mood", ""))) {
            assertThatThrownBy(() -> Survey.parse(wrong.getBytes(UTF_8))).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void recordsAreAnnouncedByTheirNumber() {
        hold("north", reviews(50));
        new Samples(folder).write("south/train.csv", Samples.utf8(Samples.table()));
        sites.hold("south", folder.resolve("south"));
        assertThat(Json.pretty(sites.host("north").announcement()))
                .contains("\"rows\" : 50")
                .doesNotContain("review");
        assertThat(Json.pretty(sites.host("south").announcement())).contains("\"rows\" : 30");
    }

    private void hold(String host, byte[] lines) {
        sites.hold(host, new Samples(folder).write(host + ".jsonl", lines));
    }

    private Batch firstRow(String host, Schema pooled) {
        SiteRows rows = sites.host(host).rows(Sites.JOB, sites.spec(), pooled);
        return new BatchBuilder(pooled.modelSpec(Map.of(), null)).slice(rows.chunk(SiteRows.Part.TRAIN, 0), 0, 1);
    }
}
