package dev.assay.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import com.google.common.math.Stats;
import com.google.common.primitives.Floats;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.dataset.reading.InputEncoder;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.ReadingOptions;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PoolingTest extends SitesFixture {
    @Test
    void threeSlicesGetTheScalingOfTheirPooledTrainingRows() throws IOException {
        Random random = new Random(1);
        sites.table("a", "x,same,y", 50, row -> (1e6 + random.nextGaussian()) + ",0.1," + random.nextGaussian());
        sites.table(
                "b",
                "y,same,x",
                200,
                row -> (3 + random.nextGaussian()) + ",0.1," + (1e6 + 2 + 2 * random.nextGaussian()));
        sites.table(
                "c",
                "same,x,y",
                100,
                row -> "0.1," + (1e6 - 3 + random.nextGaussian()) + "," + 2 * random.nextGaussian());

        Pooling.Pooled pooled = sites.pool();

        List<List<Float>> rows = Stream.of("a", "b", "c")
                .flatMap(host -> sites.rows(host, pooled.schema(), SiteRows.Part.TRAIN).stream())
                .toList();
        assertThat(rows).hasSize(280).allMatch(row -> row.get(1) == 0);
        for (int column : List.of(0, 2)) {
            Stats stats = Stats.of(rows.stream().map(row -> row.get(column)).toList());
            assertThat(stats.mean()).isCloseTo(0, within(1e-6));
            assertThat(stats.populationStandardDeviation()).isCloseTo(1, within(1e-6));
        }
        assertThat(pooled.schema().encoding().at("/columns/1/scale").asDouble()).isEqualTo(1);
        assertThat(pooled.notes()).isEmpty();
    }

    @Test
    void unlikeSitesEncodeTheirRowsAsPredictionsWill() throws IOException {
        sites.table(
                "a",
                "size,colour,day,y",
                60,
                row -> (row % 7 + 0.5) + "," + (row % 2 == 0 ? "red" : "blue") + ",2024-01-1" + row % 9 + ","
                        + (row % 3 == 0 ? "cat" : "dog"));
        sites.table(
                "b",
                "y,day,colour,size",
                60,
                row -> "emu,1" + (3 + row % 7) + "/01/2024," + (row % 2 == 0 ? "Red" : "green") + ","
                        + (row % 4 == 0 ? "NA" : "" + row % 5));
        sites.table("c", "id,size,colour,day,y", 60, row -> row + "," + row % 6 + ",,2024-01-2" + row % 5 + ",dog");

        Schema schema = sites.pool().schema();

        assertThat(schema.classes()).containsExactly("cat", "dog", "emu");
        assertThat(schema.encoding().at("/columns/1/categories").toString()).isEqualTo("[\"blue\",\"green\",\"red\"]");
        assertThat(schema.inputShape()).containsExactly(2 + 4 + 1);
        for (String host : List.of("a", "b", "c")) {
            List<List<Float>> predicted = new ArrayList<>();
            new InputEncoder(schema.encoding(), schema.inputShape())
                    .table(
                            sites.file(host),
                            ReadingOptions.DETECTED,
                            inputs -> predicted.add(Floats.asList(inputs.toFloats())));
            assertThat(Stream.of(SiteRows.Part.values())
                            .flatMap(part -> sites.rows(host, schema, part).stream())
                            .map(row -> row.subList(0, 7)))
                    .containsExactlyInAnyOrderElementsOf(predicted);
        }
        assertThat(sites.rows("b", schema, SiteRows.Part.TRAIN)).allMatch(row -> row.get(7) == 2);
    }

    @Test
    void siteCountsByItsWeightAndNotByItsClaim() throws IOException {
        threeAlike();
        SortedMap<HostName, Survey> surveys = sites.surveys();
        Map<HostName, Integer> weights = Map.copyOf(Maps.transformValues(surveys, Survey::trainingRows));
        Schema honest = sites.pool().schema();

        surveys.compute(new HostName("b"), (host, survey) -> boast(survey));

        assertThat(Pooling.pool(sites.spec(), surveys, weights).schema()).isEqualTo(honest);
    }

    @ParameterizedTest
    @ValueSource(strings = {"7e30", "%d00000"})
    void absurdSumsAreLeftOutOfTheScaling(String cell) throws IOException {
        threeAlike();
        JsonNode honest = sites.pool().schema().encoding();
        sites.table("d", "x,z,y", 40, row -> cell.formatted(row % 2 * 2 - 1) + "," + row % 3 + "," + row % 2);

        Pooling.Pooled pooled = sites.pool();

        assertThat(pooled.schema().encoding().at("/columns/0")).isEqualTo(honest.at("/columns/0"));
        assertThat(pooled.notes())
                .singleElement()
                .asString()
                .contains("host d", "'x'")
                .doesNotContain("'z'")
                .doesNotContainPattern("\\d");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "x,y | %d,%3$d | host a has no column 'z' | data.columns",
                "x,z,w,y | %d,%d,7,%d | host a has a column 'w' | data.columns",
                "x,z,y | %d,kind-%d,%d | host a has text in the column 'z' | data.types",
                "x,z,y | %d,%d,kind-%d | host a has text as its label 'y' | Write the classes alike",
                "x,z,y | %d,%d,%4$d.5 | host a has a quantity as its label 'y' | data.task"
            })
    void mismatchNamesTheOddHostAndColumn(String header, String format, String cause, String wayOut)
            throws IOException {
        threeAlike();
        sites.table("a", header, 40, row -> format.formatted(row % 5, row % 3, row % 2, row));

        assertThatThrownBy(sites::pool)
                .isInstanceOf(InvalidDataException.class)
                .hasMessageContainingAll(cause, wayOut, "hosts.only");
    }

    @Test
    void sitesOfOneClassBetweenThemAreRefused() throws IOException {
        sites.table("a", "x,y", 40, row -> row % 7 + ",cat");
        sites.table("b", "x,y", 40, row -> row % 5 + ",cat");

        assertThatThrownBy(sites::pool).hasMessageContaining("only one class");
    }

    @Test
    void imageFoldersShareClassesButMustShareAShape() throws IOException {
        sites.options("'task': 'classification'");
        images("a", 4, "cat", "dog");
        images("b", 4, "emu");
        Schema schema = sites.pool().schema();

        assertThat(schema.classes()).containsExactly("cat", "dog", "emu");
        assertThat(sites.rows("b", schema, SiteRows.Part.TEST))
                .hasSize(3)
                .allMatch(row -> row.size() == 17 && row.get(0) == 1 && row.get(16) == 2);

        images("c", 6, "cat");
        assertThatThrownBy(sites::pool)
                .hasMessageContainingAll("host c has rows of the shape [1, 6, 6]", "data.imageSize");
    }

    @Test
    void arraysShareOneScalingAndKeepTheirOwnTestSplit() throws IOException {
        sites.options("'task': 'regression'");
        for (String host : List.of("a", "b")) {
            Path arrays = Files.createDirectories(folder.resolve(host));
            double level = host.equals("a") ? 10 : 14;
            array(arrays.resolve("x_train.npy"), "(50, 2, 3)", 300, level);
            array(arrays.resolve("y_train.npy"), "(50,)", 50, level);
            array(arrays.resolve("x_test.npy"), "(7, 2, 3)", 42, 20);
            array(arrays.resolve("y_test.npy"), "(7,)", 7, 100);
            sites.hold(host, arrays);
        }

        Schema schema = sites.pool().schema();

        assertThat(sites.host("a").announcement().datasets().get(0).inputShape())
                .isEqualTo(schema.inputShape())
                .containsExactly(2, 3);
        assertThat(schema.encoding().path("mean").asDouble()).isCloseTo(12, within(1e-9));
        assertThat(schema.encoding().path("scale").asDouble()).isCloseTo(Math.sqrt(5), within(1e-9));
        assertThat(sites.rows("a", schema, SiteRows.Part.TRAIN)).hasSize(45);
        assertThat(sites.rows("a", schema, SiteRows.Part.TEST))
                .hasSize(7)
                .allMatch(row -> row.get(0) == (float) (7 / Math.sqrt(5)) && row.get(6) > 30);
    }

    /** Its values are in turn one below and one above the level. */
    private static void array(Path file, String shape, int values, double level) throws IOException {
        byte[] header = ("{'descr': '<f8', 'fortran_order': False, 'shape': " + shape + ", }\n").getBytes(UTF_8);
        ByteBuffer bytes = ByteBuffer.allocate(10 + header.length + 8 * values).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put((byte) 0x93)
                .put("NUMPY\1\0".getBytes(UTF_8))
                .putShort((short) header.length)
                .put(header);
        IntStream.range(0, values).forEach(index -> bytes.putDouble(level + (index % 2) * 2 - 1));
        Files.write(file, bytes.array());
    }

    private void images(String host, int side, String... classes) throws IOException {
        BufferedImage image = new BufferedImage(side, side, BufferedImage.TYPE_BYTE_GRAY);
        image.getRaster().setSample(0, 0, 0, 255);
        for (String name : classes) {
            Path inClass = Files.createDirectories(folder.resolve(host).resolve(name));
            for (int i = 0; i < 30; i++) {
                ImageIO.write(image, "png", inClass.resolve(i + ".png").toFile());
            }
        }
        sites.hold(host, folder.resolve(host));
    }

    private void threeAlike() throws IOException {
        for (String host : List.of("a", "b", "c")) {
            sites.table(host, "x,z,y", 40, row -> (row % 5 + host.charAt(0)) + "," + row % 3 + "," + row % 2);
        }
    }

    /** As if the site had a hundred times as many rows like its own. */
    private static Survey boast(Survey survey) {
        String json =
                new String(Json.bytes(survey), UTF_8).replaceAll("(?<rows>\"(trainingRows|count)\":\\d+)", "${rows}00");
        return Survey.parse(json.getBytes(UTF_8));
    }
}
