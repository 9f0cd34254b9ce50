package dev.assay.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import com.google.common.primitives.Floats;
import dev.assay.dataset.BatchBuilder;
import dev.assay.dataset.Schema;
import dev.assay.executor.Batch;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.DataSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hosts that each hold one dataset under the name "data". */
final class Sites implements AutoCloseable {
    static final JobKey JOB = new JobKey("job", "first");

    private final Path folder;
    private final SortedMap<HostName, ResidentData> hosts = new TreeMap<>();
    private DataSpec spec = spec("'label': 'y'");

    Sites(Path folder) {
        this.folder = folder;
    }

    static DataSpec spec(String options) {
        return DataSpec.parse(Json.parse(
                ("{'resident': 'data', " + options + "}").replace('\'', '"').getBytes(UTF_8), JsonNode.class));
    }

    void options(String options) {
        spec = spec(options);
    }

    DataSpec spec() {
        return spec;
    }

    Path file(String host) {
        return folder.resolve(host + "-private.csv");
    }

    /** Writes the host's table, and starts the host afresh. */
    void table(String host, String header, int rows, IntFunction<String> row) throws IOException {
        Files.write(
                file(host),
                Stream.concat(Stream.of(header), IntStream.range(0, rows).mapToObj(row))
                        .toList());
        hold(host, file(host));
    }

    void hold(String host, Path path) {
        ResidentData earlier = hosts.put(
                new HostName(host), new ResidentData(Map.of("data", path), folder.resolve(host + "-scratch")));
        if (earlier != null) {
            earlier.release();
        }
    }

    ResidentData host(String name) {
        return hosts.get(new HostName(name));
    }

    SortedMap<HostName, Survey> surveys() {
        SortedMap<HostName, Survey> surveys = new TreeMap<>();
        hosts.forEach((name, host) -> surveys.put(name, Survey.parse(Json.bytes(host.survey(JOB, spec)))));
        return surveys;
    }

    Pooling.Pooled pool() {
        SortedMap<HostName, Survey> surveys = surveys();
        return Pooling.pool(spec, surveys, Maps.transformValues(surveys, Survey::trainingRows));
    }

    /** Each row as the model gets it, with its label last. */
    List<List<Float>> rows(String host, Schema schema, SiteRows.Part part) {
        SiteRows site = host(host).rows(JOB, spec, schema);
        BatchBuilder builder = new BatchBuilder(schema.modelSpec(Map.of(), null));
        List<List<Float>> rows = new ArrayList<>();
        List<Integer> chunks = site.chunkRows(part);
        for (int index = 0; index < chunks.size(); index++) {
            for (int row = 0; row < chunks.get(index); row++) {
                Batch batch = builder.slice(site.chunk(part, index), row, row + 1);
                List<Float> values =
                        new ArrayList<>(Floats.asList(batch.inputs().toFloats()));
                values.add(
                        schema.classes().isEmpty()
                                ? batch.labels().toFloats()[0]
                                : (float) batch.labels().toLongs()[0]);
                rows.add(values);
            }
        }
        return rows;
    }

    @Override
    public void close() {
        hosts.values().forEach(ResidentData::release);
    }
}
