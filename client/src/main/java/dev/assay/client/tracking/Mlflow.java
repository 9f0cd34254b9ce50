package dev.assay.client.tracking;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import dev.assay.client.console.Console;
import dev.assay.workflow.spec.JobSettings;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Keeps one run of MLflow for each job, which it finds again by a tag. */
final class Mlflow implements Tracker {
    // The server's limits for one call, and for one value.
    private static final int MOST_METRICS = 1_000;
    private static final int MOST_PARAMETERS = 100;
    private static final int LONGEST_VALUE = 500;
    private static final int LONGEST_KEY = 200;
    private static final String RUN_TAG = "assay.run";
    private static final String END_TAG = "assay.state";

    private final MlflowApi api;
    private final Map<String, String> environment;

    Mlflow(String server, Map<String, String> environment) {
        this.api = new MlflowApi(server, environment);
        this.environment = environment;
    }

    @Override
    public String name() {
        return "MLflow";
    }

    @Override
    public boolean answers() {
        return api.answers();
    }

    @Override
    public Run open(JobStatus job) throws IOException {
        String experiment = experiment();
        JsonNode run = api.post(
                        "runs/search",
                        Map.of(
                                "experiment_ids",
                                List.of(experiment),
                                "filter",
                                "tags.`" + RUN_TAG + "` = '" + job.run() + "'"))
                .at("/runs/0");
        if (run.isMissingNode()) {
            run = api.post(
                            "runs/create",
                            Map.of(
                                    "experiment_id", experiment,
                                    "run_name", job.id(),
                                    "start_time", System.currentTimeMillis(),
                                    "tags", pairs(Map.of(RUN_TAG, job.run(), "assay.job", job.id()))))
                    .path("run");
        }
        JobRecord found = new JobRecord(run);
        for (List<?> some : Lists.partition(pairs(JobSettings.flat(job.settings())), MOST_PARAMETERS)) {
            found.log("params", some);
        }
        return found;
    }

    private String experiment() throws IOException {
        String name = environment.get("MLFLOW_EXPERIMENT_NAME");
        if (name == null) {
            return environment.getOrDefault("MLFLOW_EXPERIMENT_ID", "0");
        }
        try {
            return api.get("experiments/get-by-name", "experiment_name", name)
                    .at("/experiment/experiment_id")
                    .asText();
        } catch (MlflowApi.Refusal e) {
            if (e.status != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
            return api.post("experiments/create", Map.of("name", name))
                    .path("experiment_id")
                    .asText();
        }
    }

    private static List<Map<String, String>> pairs(Map<String, String> values) {
        Map<String, String> byKey = new LinkedHashMap<>();
        values.forEach((key, value) -> byKey.putIfAbsent(key(key), Ascii.truncate(value, LONGEST_VALUE, "...")));
        return byKey.entrySet().stream()
                .map(pair -> Map.of("key", pair.getKey(), "value", pair.getValue()))
                .toList();
    }

    /** It refuses most punctuation, and whatever looks like a path that could be shorter. */
    private static String key(String name) {
        return Ascii.truncate(name, LONGEST_KEY, "").replaceAll("[^\\w. /-]|(?<=^|[./])[./]|/$", "_");
    }

    private final class JobRecord implements Run {
        private final JsonNode run;
        private final String id;

        JobRecord(JsonNode run) {
            this.run = run;
            this.id = run.at("/info/run_id").asText();
        }

        @Override
        public int knownStep() {
            return entry("metrics", "loss").path("step").asInt();
        }

        @Override
        public void add(List<Figure> figures) throws IOException {
            if (hasEnded()) {
                return;
            }
            long now = System.currentTimeMillis();
            for (List<Figure> some : Lists.partition(figures, MOST_METRICS)) {
                log(
                        "metrics",
                        Lists.transform(
                                some,
                                figure -> Map.of(
                                        "key",
                                        key(figure.name()),
                                        "value",
                                        figure.value(),
                                        "step",
                                        figure.step(),
                                        "timestamp",
                                        now)));
            }
        }

        @Override
        public void end(JobStatus result, Outputs outputs) throws IOException {
            if (hasEnded()) {
                return;
            }
            URI artifacts = URI.create(run.at("/info/artifact_uri").asText().replace(" ", "%20"));
            if ("mlflow-artifacts".equals(artifacts.getScheme())) {
                for (Path file : MoreFiles.listFiles(outputs.write())) {
                    api.upload(artifacts.getRawPath(), file);
                }
            } else {
                Console.say(
                        "note: this MLflow experiment keeps its artifacts elsewhere than on its server, so it gets no files.");
            }
            String status =
                    result.state().hasModel() ? "FINISHED" : result.state() == JobState.FAILED ? "FAILED" : "KILLED";
            api.post("runs/update", Map.of("run_id", id, "status", status, "end_time", System.currentTimeMillis()));
            log(
                    "tags",
                    pairs(Map.of(
                            END_TAG,
                            result.state().name(),
                            "assay.weightsSha256",
                            Objects.toString(result.weightsSha256(), ""))));
        }

        private boolean hasEnded() {
            return !entry("tags", END_TAG).isMissingNode();
        }

        /** As the run was when it was opened. */
        private JsonNode entry(String kind, String key) {
            return run.path("data")
                    .path(kind)
                    .valueStream()
                    .filter(entry -> entry.path("key").asText().equals(key))
                    .findFirst()
                    .orElse(MissingNode.getInstance());
        }

        private void log(String kind, List<?> entries) throws IOException {
            api.post("runs/log-batch", Map.of("run_id", id, kind, entries));
        }
    }
}
