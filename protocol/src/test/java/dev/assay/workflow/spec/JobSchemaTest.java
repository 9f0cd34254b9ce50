package dev.assay.workflow.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The parser reads the schema by rules of its own, so this holds it against a full validator. */
class JobSchemaTest {
    private static final Path FILE = Path.of("../docs/job.schema.json");
    private static final String LEAST = "{'data': {'path': 'x'}, 'model': {'layers': ['relu']}}";

    /** What a key needs beside it for the parser to take every value that the schema does. */
    private static final Map<String, String> COMPANY = Map.ofEntries(
            Map.entry("training.optimizer.(beta.|epsilon)", "{'training': {'optimizer': {'type': 'adam'}}}"),
            Map.entry("training.schedule.finalFactor", "{'training': {'schedule': {'type': 'cosine'}}}"),
            Map.entry(
                    "training.schedule.(everyRounds|factor)",
                    "{'training': {'schedule': {'type': 'step', 'everyRounds': 1}}}"),
            Map.entry("data.resident", "{'data': {'path': null}}"),
            Map.entry("model.weights.(fresh|keepEncoding|packed)", "{'model': {'weights': {'file': 'x'}}}"),
            Map.entry("pay.(settlement|stake)", "{'pay': {'creditsPerTflop': 1, 'settlement': 'evm'}}"),
            Map.entry("replicas", "{'hosts': {'max': 16}}"),
            Map.entry("sync.*", "{'shards': 256}"),
            Map.entry("verify.checks", "{'verify': {'segments': 1000}}"),
            Map.entry("aggregate.trim", "{'aggregate': {'type': 'trimmedMean'}}"),
            Map.entry(
                    "aggregate.(faulty|keep)",
                    "{'aggregate': {'type': 'krum'}, 'data': {'path': null, 'resident': 'x'}}"),
            Map.entry("aggregate.maxWeight", "{'data': {'path': null, 'resident': 'x'}}"),
            Map.entry("aggregate.(learningRate|momentum)", "{'aggregate': {'type': 'nesterov'}}"),
            Map.entry("aggregate.(beta.|epsilon)", "{'aggregate': {'type': 'adam'}}"));

    private static JsonNode document;
    private static Schema schema;

    @BeforeAll
    static void load() throws IOException {
        document = Json.MAPPER.readTree(FILE.toFile());
        schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(document);
    }

    @Test
    void everyShippedJobFits() throws IOException {
        List<Path> jobs = new ArrayList<>();
        for (String folder : List.of("../examples", "../bench/jobs")) {
            try (Stream<Path> files = Files.walk(Path.of(folder))) {
                files.filter(file -> file.toString().endsWith(".yaml")).forEach(jobs::add);
            }
        }

        assertThat(jobs)
                .hasSizeGreaterThan(5)
                .allSatisfy(job -> assertThat(schema.validate(new YAMLMapper().readTree(job.toFile())))
                        .as(job.toString())
                        .isEmpty());
    }

    @Test
    void eachSectionHasTheKeysThatTheParserKnows() throws IOException {
        Map<String, JsonNode> sections = new TreeMap<>();
        visit("", document, (path, node) -> {
            if (node.path("additionalProperties").equals(BooleanNode.FALSE)) {
                sections.put(path, node);
            }
        });

        assertThat(sections).hasSizeGreaterThan(12);
        String unknown = "z".repeat(40);
        for (Map.Entry<String, JsonNode> section : sections.entrySet()) {
            JsonNode job = jobWith(
                    section.getKey().isEmpty() ? unknown : section.getKey() + "." + unknown, IntNode.valueOf(1));
            String keys = section.getValue()
                    .path("properties")
                    .propertyStream()
                    .map(Map.Entry::getKey)
                    .sorted()
                    .collect(Collectors.joining(", "));
            assertThatThrownBy(() -> JobParser.parse(job))
                    .as(section.getKey())
                    .hasMessageEndingWith("Use one of: " + keys + ".");
            assertThat(schema.validate(job)).isNotEmpty();
        }
    }

    @Test
    void parserDrawsEachBoundWhereTheSchemaDoes() throws IOException {
        Map<String, JsonNode> numbers = new TreeMap<>();
        visit("", document, (path, node) -> {
            // A codec checks its own setting.
            if ((node.has("minimum") || node.has("exclusiveMinimum")) && !path.startsWith("codec")) {
                numbers.put(path, node);
            }
        });

        assertThat(numbers).hasSizeGreaterThan(40);
        for (Map.Entry<String, JsonNode> number : numbers.entrySet()) {
            boolean whole = number.getValue().path("type").toString().contains("integer");
            for (String bound : List.of("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum")) {
                JsonNode limit = number.getValue().path(bound);
                for (int step = -1; step <= 1 && !limit.isMissingNode(); step++) {
                    JsonNode job = jobWith(
                            number.getKey(),
                            whole
                                    ? IntNode.valueOf(limit.asInt() + step)
                                    : DoubleNode.valueOf(limit.asDouble() + step * 1e-6));
                    assertThat(catchThrowable(() -> JobParser.parse(job)) == null)
                            .as(job.toString())
                            .isEqualTo(schema.validate(job).isEmpty());
                }
            }
        }
    }

    @Test
    void parserReadsEveryKeyOfTheSchema() throws IOException {
        Set<String> keys = new TreeSet<>();
        visit("", document, (path, node) -> keys.add(path));
        keys.removeAll(List.of("", "$schema"));

        assertThat(keys).hasSizeGreaterThan(90);
        for (String key : keys) {
            JsonNode job = jobWith(key, Json.MAPPER.readTree("[[]]"));
            assertThatThrownBy(() -> JobParser.parse(job))
                    .as(key)
                    .isInstanceOfSatisfying(
                            InvalidJobException.class,
                            refusal -> assertThat(refusal.place()).isEqualTo(key));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {layers: [flatten, {linear: {units: 3, bias: false}}, {dropout: 0.1}, {maxPool: 2}]} | true
            {layers: [{conv2d: {filters: 2, kernel: 3}}], weights: {job: earlier}} | true
            {executor: pytorch, file: model.py, arguments: {width: 3}} | true
            {executor: plugged-in, anything: 1} | true
            {layers: [{linear: 0}]} | false
            {layers: [rellu]} | false
            {layers: [{conv2d: {filters: 2}}]} | false
            {file: model.py} | false
            {executor: pytorch, layers: [relu]} | true
            {executor: pytorch, layers: [relu], file: model.py} | false
            """)
    void modelIsHeldToItsExecutor(String model, boolean valid) throws IOException {
        assertThat(schema.validate(jobWith("model", new YAMLMapper().readTree(model)))
                        .isEmpty())
                .isEqualTo(valid);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            training | null | true
            hosts | null | true
            verify | null | true
            timeouts | null | true
            hosts.only | [lab-1.a] | true
            hosts.only | [a b] | false
            name | '' | false
            aggregate | median | true
            aggregate | middle | false
            training.schedule | cosine | true
            training.schedule | sine | false
            """)
    void bothAgreeOnEmptySectionsAndOnNames(String key, String value, boolean valid) throws IOException {
        JsonNode job = jobWith(key, new YAMLMapper().readTree(value));

        assertThat(schema.validate(job).isEmpty()).isEqualTo(valid);
        assertThat(catchThrowable(() -> JobParser.parse(job)) == null).isEqualTo(valid);
    }

    private static void visit(String path, JsonNode node, BiConsumer<String, JsonNode> visitor) {
        visitor.accept(path, node);
        node.path("anyOf").forEach(choice -> visit(path, choice, visitor));
        node.path("properties")
                .properties()
                .forEach(key ->
                        visit(path.isEmpty() ? key.getKey() : path + "." + key.getKey(), key.getValue(), visitor));
    }

    private static JsonNode jobWith(String path, JsonNode value) throws IOException {
        ObjectNode job = (ObjectNode) Json.MAPPER.readTree(LEAST.replace('\'', '"'));
        for (Map.Entry<String, String> company : COMPANY.entrySet()) {
            if (path.matches(company.getKey())) {
                job = Json.MAPPER
                        .readerForUpdating(job)
                        .readValue(company.getValue().replace('\'', '"'));
            }
        }
        job.withObjectProperty("data").removeNulls();
        JsonPointer pointer = JsonPointer.compile("/" + path.replace('.', '/'));
        job.withObject(pointer.head()).set(pointer.last().getMatchingProperty(), value);
        return job;
    }
}
