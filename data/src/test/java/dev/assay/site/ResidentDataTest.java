package dev.assay.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.assay.dataset.Fault;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.dataset.reading.SampleImages;
import dev.assay.dataset.reading.Samples;
import dev.assay.workflow.host.HeldDataset;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResidentDataTest extends SitesFixture {
    @Test
    void everyRowIsInOnePartAndARestartChangesNothing() throws IOException {
        sites.table("a", "x,y", 500, row -> (row + 0.5) + "," + row / 250);
        Schema schema = sites.pool().schema();
        List<List<List<Float>>> parts = parts(schema);

        assertThat(parts).map(List::size).containsExactly(400, 50, 50);
        assertThat(parts.stream().flatMap(List::stream)).doesNotHaveDuplicates();
        assertThat(parts.get(0).subList(0, 25).stream().map(row -> row.get(1)).distinct())
                .hasSize(2);
        assertThat(sites.host("a").rows(Sites.JOB, sites.spec(), schema).chunkRows(SiteRows.Part.TRAIN))
                .hasSize(16);

        sites.hold("a", sites.file("a"));
        assertThat(parts(schema)).isEqualTo(parts);
    }

    @Test
    void rowsAreKeptUntilReleasedAndThenMustStillFit() throws IOException {
        sites.table("a", "x,y", 40, row -> row % 7 + "," + row % 2);
        Schema schema = sites.pool().schema();
        ResidentData host = sites.host("a");
        SiteRows rows = host.rows(Sites.JOB, sites.spec(), schema);
        Files.writeString(sites.file("a"), Files.readString(sites.file("a")).replace("x,y", "w,y"));

        assertThat(host.rows(Sites.JOB, sites.spec(), schema)).isSameAs(rows);
        host.release();
        assertThatThrownBy(() -> host.rows(Sites.JOB, sites.spec(), schema))
                .isInstanceOf(InvalidDataException.class)
                .hasMessageContainingAll("no longer fits", "'x'");
    }

    @Test
    void changeDuringAJobIsToldOnceAndItsRowsStayAsTheyWere() throws IOException {
        sites.table("a", "x,y", 40, row -> row % 7 + "," + row % 2);
        Schema schema = sites.pool().schema();
        List<List<List<Float>>> before = parts(schema);
        assertThat(sites.host("a").change(Sites.JOB, sites.spec(), schema)).isEmpty();

        Files.writeString(sites.file("a"), "3,1\n", StandardOpenOption.APPEND);

        assertThat(sites.host("a").change(Sites.JOB, sites.spec(), schema)).isPresent();
        assertThat(sites.host("a").change(Sites.JOB, sites.spec(), schema)).isEmpty();
        assertThat(parts(schema)).isEqualTo(before);
    }

    @Test
    void restartedSiteRefusesOtherRowsThanItsJobSurveyed() throws IOException {
        sites.table("a", "x,y", 40, row -> row % 7 + "," + row % 2);
        Schema schema = sites.pool().schema();
        JobKey later = new JobKey("job", "later");

        sites.table("a", "x,y", 40, row -> row % 7 + "," + (row + 1) % 2);
        sites.host("a").survey(later, sites.spec());

        assertThat(sites.host("a").rows(later, sites.spec(), schema).chunkRows(SiteRows.Part.TEST))
                .containsExactly(4);
        assertThatThrownBy(() -> parts(schema))
                .isInstanceOf(InvalidDataException.class)
                .hasMessageContaining("has changed");
        sites.table("a", "x;y", 40, row -> row % 7 + ";" + row % 2);
        assertThat(parts(schema)).map(List::size).containsExactly(32, 4, 4);
    }

    @Test
    void sitesWithSixteenBitsShareTheLargestDivisor() {
        Samples samples = new Samples(folder);
        for (int i = 0; i < 60; i++) {
            int value = i < 30 ? 1000 : 3000;
            samples.write(
                    (i < 30 ? "a/" : "b/") + i % 2 + "/" + i + ".png",
                    SampleImages.image("png", BufferedImage.TYPE_USHORT_GRAY, 1, 1, at -> value));
        }
        sites.hold("a", folder.resolve("a"));
        sites.hold("b", folder.resolve("b"));

        assertThat(sites.rows("a", sites.pool().schema(), SiteRows.Part.TRAIN))
                .hasSize(24)
                .allMatch(row -> row.get(0) == 1000 / 4095f);
    }

    @Test
    void interruptedTaskDoesNotSpoilTheRowsForTheNext() throws IOException {
        sites.table("a", "x,y", 40, row -> row % 7 + "," + row % 2);
        Schema schema = sites.pool().schema();
        SiteRows rows = sites.host("a").rows(Sites.JOB, sites.spec(), schema);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> rows.chunk(SiteRows.Part.TRAIN, 0)).isInstanceOf(UncheckedIOException.class);
        assertThat(Thread.interrupted()).isTrue();

        assertThat(sites.rows("a", schema, SiteRows.Part.TRAIN)).hasSize(32);
    }

    @Test
    void whatFewRowsHaveIsNotTold() throws IOException {
        sites.table(
                "a",
                "town,seldom,spike,y",
                104,
                row -> (row % 30 == 0 ? "Hamlet" : "City") + "," + (row % 30 == 1 ? "4711" : "") + ","
                        + (row % 30 == 2 ? "815" : "0") + ","
                        + (row >= 100 ? "plague" : row % 2 == 0 ? "cold" : "flu"));

        Survey survey = sites.host("a").survey(Sites.JOB, sites.spec());
        Pooling.Pooled pooled = sites.pool();

        assertThat(new String(Json.bytes(survey), UTF_8)).doesNotContain("Hamlet", "plague");
        assertThat(survey.columns()).map(Survey.Column::moments).containsExactly(null, null, new Moments(80, 0, 0));
        assertThat(parts(pooled.schema())).map(List::size).containsExactly(survey.trainingRows(), 10, 10);
        assertThat(parts(pooled.schema()).stream().flatMap(List::stream).filter(row -> row.get(0) == 0))
                .hasSize(4);
        assertThat(pooled.notes())
                .anyMatch(note -> note.contains("leaves out 4"))
                .anyMatch(note -> note.contains("'seldom'"));
    }

    @Test
    void siteWithTooFewRowsIsRefused() throws IOException {
        sites.table("a", "x,y", 23, row -> row % 7 + "," + row % 2);

        assertThatThrownBy(sites::surveys)
                .isInstanceOf(InvalidDataException.class)
                .hasMessageContaining("too few rows for sums to hide them");
    }

    @Test
    void refusalsQuoteNoCellAndNoPath() throws IOException {
        sites.table("a", "x,y", 40, row -> (row == 9 ? "Smith" : "" + row % 7) + "," + row % 2);
        assertDiscreet("a value is not a plain number (line 11, column 1). Check data.drop, data.types, data.missing.");

        sites.options("'label': 'price'");
        assertDiscreet("has no column 'price'");

        Files.delete(sites.file("a"));
        assertDiscreet("there is no such file or folder");

        assertThatThrownBy(() -> new ResidentData(Map.of(), folder).survey(Sites.JOB, sites.spec()))
                .hasMessageContaining("--dataset");
    }

    @Test
    void refusalIsToldByItsKindAndNotByWhatACellSays() throws IOException {
        sites.table("a", "x,y", 40, row -> (row == 9 ? "Smith has too few rows" : "" + row % 7) + "," + row % 2);

        assertDiscreet(Fault.NOT_A_NUMBER.words() + " (line 11, column 1).");
    }

    @Test
    void textCannotStayOnItsHost() throws IOException {
        sites.hold("a", Files.writeString(folder.resolve("private.txt"), "Smith is ill. ".repeat(100)));
        sites.options("'context': 4");

        assertDiscreet(Fault.SEQUENCES.words());
    }

    @Test
    void jobCannotHaveTheFirstRowSentAsNames() throws IOException {
        sites.table(
                "a",
                "Smith,41.5,7,ill",
                40,
                row -> "name" + row + "," + row % 7 + "," + row % 3 + "," + (row % 2 == 0 ? "ill" : "well"));

        sites.options("'header': true, 'types': {'2': 'category', '3': 'category'}");
        assertDiscreet("its first row could be data");

        sites.options("'header': false");
        assertThat(sites.host("a").survey(Sites.JOB, sites.spec()).columns())
                .map(Survey.Column::name)
                .containsExactly("1", "2", "3");
    }

    @Test
    void damagedSurveyIsRefusedOrPoolsToFiniteNumbers() throws IOException {
        sites.table("a", "x,c,y", 40, row -> row % 7 + ",k" + row % 2 + "," + (row + 0.5));
        SortedMap<HostName, Survey> surveys = sites.surveys();
        String json = new String(Json.bytes(surveys.get(new HostName("a"))), UTF_8);
        Map<HostName, Integer> weights = Map.of(new HostName("a"), 32, new HostName("b"), 32);
        int refused = 0;
        for (MatchResult value : Pattern.compile("(?<=[:\\[])(\"[^\"]*\"|[^,\\[\\]{}\"]+|\\[\\])")
                .matcher(json)
                .results()
                .toList()) {
            for (String hostile : List.of(
                    "null",
                    "-1",
                    "0",
                    "1e999",
                    "1e300",
                    "\"NaN\"",
                    "[null]",
                    "{}",
                    "\"\\u001b\"",
                    "\"" + "x".repeat(201) + "\"")) {
                byte[] bytes =
                        (json.substring(0, value.start()) + hostile + json.substring(value.end())).getBytes(UTF_8);
                Throwable failure = catchThrowable(() -> surveys.put(new HostName("b"), Survey.parse(bytes)));
                if (failure != null) {
                    assertThat(failure)
                            .isInstanceOf(IllegalArgumentException.class)
                            .hasMessageStartingWith("the survey is malformed");
                    refused++;
                    continue;
                }
                try {
                    assertThat(Pooling.pool(sites.spec(), surveys, weights)
                                    .schema()
                                    .encoding()
                                    .toString())
                            .doesNotContain(":\"NaN", "Infinity");
                } catch (InvalidDataException mismatch) {
                    assertThat(mismatch).hasMessageContaining("host b");
                }
            }
        }
        assertThat(refused).isGreaterThan(100);
        for (String text : List.of("", "null", "[".repeat(100_000), json + " ".repeat(Survey.MOST_BYTES))) {
            assertThatThrownBy(() -> Survey.parse(text.getBytes(UTF_8))).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void announcementHasNamesAndTypesThoughNoLabelIsKnown() throws IOException {
        sites.table(
                "a",
                "id,town,age,price",
                40,
                row -> row + ",k" + row % 2 + "," + (row == 3 ? "-" : "7") + "," + (row + 0.5));

        HeldDataset held = sites.host("a").announcement().datasets().get(0);

        assertThat(held.rows()).isEqualTo(40);
        assertThat(held.columns())
                .map(column -> column.name() + " " + column.type())
                .containsExactly("id identifier", "town category", "age mixed", "price number");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Smith,41.5,ill", "Smith,41.5,target", "Smith,Jones,ill"})
    void firstRowOfDataIsNotAnnounced(String first) throws IOException {
        sites.table(
                "a",
                first,
                40,
                row -> "name" + row + "," + (first.contains("Jones") ? "other" : "") + row + ","
                        + (row % 2 == 0 ? "ill" : "well"));

        assertThat(sites.host("a").announcement().datasets().get(0).columns())
                .map(HeldDataset.Column::name)
                .containsExactly("1", "2", "3");
    }

    @Test
    void wideTableIsAnnouncedWithItsFirstColumns() throws IOException {
        sites.table(
                "a",
                IntStream.range(0, 2000).mapToObj(column -> "gene" + column).collect(Collectors.joining(",")),
                10,
                row -> "7,".repeat(1999) + row);

        HeldDataset held = sites.host("a").announcement().datasets().get(0);

        assertThat(held.columns()).hasSizeBetween(100, 1999).hasSize(2000 - held.unlistedColumns());
    }

    private void assertDiscreet(String cause) {
        assertThatThrownBy(sites::surveys)
                .isInstanceOf(InvalidDataException.class)
                .hasNoCause()
                .hasMessageContaining(cause)
                .hasMessageNotContainingAny("Smith", "private", folder.toString());
    }

    private List<List<List<Float>>> parts(Schema schema) {
        return Stream.of(SiteRows.Part.values())
                .map(part -> sites.rows("a", schema, part))
                .toList();
    }
}
