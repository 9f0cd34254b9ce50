package dev.assay.audit.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.audit.Bundle;
import dev.assay.audit.BundleFile;
import dev.assay.audit.RunHistory;
import dev.assay.audit.text.TextTable;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Payments;
import dev.assay.workflow.status.RoundStatus;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On the bundles that a real server recorded. {@code SeeingIT} looks at a page in a browser. */
class ReportTest {
    private static final String HOSTILE = "</title><script>alert(1)</script>\"'\u001b\u202e";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "async",
                "backup-that-lost",
                "continued-as-new",
                "federated",
                "full-mode",
                "priced-with-a-cheat-and-garbage",
                "quorum-with-a-codec",
                "replicas"
            })
    void timelineAndTableAgreeWithTheResult(String name) throws IOException {
        Bundle bundle = bundle(name);
        JobStatus result = result(bundle);

        Timeline timeline = Timeline.of(RunHistory.all(bundle.histories()), result.convictions(), true, 0);
        Report report = Report.of(result, bundle.histories(), List.of());

        assertThat(timeline.rounds()).hasSizeGreaterThanOrEqualTo(result.round());
        assertThat(timeline.marks().stream().filter(mark -> mark.kind() == Timeline.Kind.REASSIGNED))
                .hasSize(result.reassignments());
        assertThat(timeline.marks().stream()
                        .filter(mark -> mark.kind() == Timeline.Kind.CONVICTED)
                        .map(Timeline.Mark::lane))
                .containsExactlyElementsOf(result.convictions().stream()
                        .map(conviction -> conviction.host().value())
                        .toList());
        assertThat(timeline.spans()).allSatisfy(span -> assertThat(span.from()).isBetween(timeline.start(), span.to()));
        assertThat(report.html()).contains(result.weightsSha256().hex()).doesNotContain("NaN", "Infinity", "{{");
        try (CSVParser csv =
                CSVFormat.RFC4180.builder().setHeader().get().parse(new StringReader(report.roundsCsv()))) {
            assertThat(csv.stream().map(row -> Double.valueOf(row.get("loss"))))
                    .containsExactlyElementsOf(
                            result.rounds().stream().map(RoundStatus::loss).toList());
        }
    }

    @Test
    void convictionShowsTheHashThatDiffersFromTheReferees() throws IOException {
        Bundle bundle = bundle("priced-with-a-cheat-and-garbage");
        List<RunHistory> runs = RunHistory.all(bundle.histories());

        List<List<String>> evidence = new Verdicts(runs)
                .of(result(bundle).convictions()).get(0).evidence().table().rows().stream()
                        .map(row -> row.stream().map(TextTable.Cell::text).toList())
                        .toList();

        List<String> referee = evidence.get(evidence.size() - 1);
        assertThat(referee.get(0)).isEqualTo("the owner, as referee");
        assertThat(evidence)
                .filteredOn(row -> row.contains("DIFFERS"))
                .singleElement()
                .satisfies(row -> {
                    assertThat(row.get(0)).startsWith("drill-lazy");
                    assertThat(row.get(1)).isNotEqualTo(referee.get(1));
                });
        assertThat(Timeline.of(runs, List.of(), true, 0).spans())
                .filteredOn(span -> span.kind() == Timeline.Kind.FAILED)
                .extracting(Timeline.Span::lane)
                .containsOnly("drill-garbage");
    }

    @Test
    void namesErrorsAndNotesStayText() throws IOException {
        Bundle bundle = bundle("full-mode");
        ObjectNode result = bundle.result().deepCopy();
        result.put("id", HOSTILE)
                .put("error", HOSTILE)
                .putArray("notes")
                .addObject()
                .put("number", 1)
                .put("text", HOSTILE);
        result.putArray("convictions").addObject().put("host", "a").put("reason", HOSTILE);

        String html = Report.of(
                        Json.MAPPER.convertValue(result, JobStatus.class),
                        bundle.histories(),
                        Collections.nCopies(10, "\"><script>"))
                .html();

        assertThat(html).contains("&lt;script&gt;alert(1)").doesNotContain("<script", "\u001b", "\u202e");
    }

    @Test
    void jobThatWasRefusedHasAReportToo() {
        JobStatus refused = JobStatus.unprepared(
                new JobKey("refused", "run"), JobState.FAILED, "model: is missing", Payments.running(0, Map.of(), 0));

        assertThat(Report.of(refused, List.of(), List.of()).html())
                .contains("model: is missing", "No round has finished");
    }

    @Test
    void longWaitIsLeftOutOfTheTimeline() {
        TimeScale scale = new TimeScale(
                0,
                List.of(
                        span("a", Timeline.Kind.OTHER, 0, 1_000),
                        span("a", Timeline.Kind.TRAINING, 3_600_000, 3_609_000)));

        assertThat(scale.share(3_600_000)).isBetween(0.1, 0.2);
        assertThat(scale.share(3_609_000)).isEqualTo(1);
        assertThat(scale.cuts())
                .singleElement()
                .extracting(TimeScale.Cut::hint)
                .isEqualTo("A wait of 59 min 59 s is left out");
    }

    @Test
    void veryLongJobHasBoundedBarsAndKeepsItsTimeouts() {
        List<Timeline.Span> spans = new ArrayList<>();
        for (int task = 0; task < 100_000; task++) {
            spans.add(span(
                    "host-" + task % 20,
                    task == 77_777 ? Timeline.Kind.TIMED_OUT : Timeline.Kind.TRAINING,
                    100L * task,
                    100L * task + 50));
        }

        TimelineChart chart = TimelineChart.of(new Timeline(0, spans, List.of(), List.of(), false))
                .orElseThrow();

        assertThat(chart.lanes()).extracting(TimelineChart.Lane::name).containsSubsequence("host-9", "host-10");
        assertThat(chart.lanes().stream().flatMap(lane -> lane.bars().stream()).map(TimelineChart.Bar::style))
                .hasSizeLessThan(12_000)
                .containsOnlyOnce("timed-out");
    }

    @ParameterizedTest
    @CsvSource({"0.0813, 0.4485", "97, 97", "0, 0", "1e-12, 3e-12", "-2, 1e30"})
    void axisCoversItsValuesInAFewSteps(double least, double most) {
        Axis axis = Axis.covering(least, most, 5);

        assertThat(axis.share(least)).isBetween(-1e-9, 1.0);
        assertThat(axis.share(most)).isBetween(0.0, 1 + 1e-9);
        assertThat(axis.ticks().count()).isBetween(2L, 8L);
    }

    private static Timeline.Span span(String lane, Timeline.Kind kind, long from, long to) {
        return new Timeline.Span(lane, kind, from, to, "");
    }

    private static Bundle bundle(String name) throws IOException {
        return BundleFile.read(Path.of("src/test/resources/histories", name + ".zip"));
    }

    private static JobStatus result(Bundle bundle) {
        return Json.MAPPER.convertValue(bundle.result(), JobStatus.class);
    }
}
