package dev.assay.workflow.spec;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.assay.executor.Optimizer;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.message.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a job's model depends on, under the keys of a job file and with the defaults filled in. An audit works it out
 * again, so a new key may appear here only for a job that sets it.
 */
public final class JobSettings {
    // Longer ones are files that an executor has put into the definition.
    private static final int LONGEST_TEXT = 500;

    private JobSettings() {}

    public static Map<String, Object> of(JobSpec job) {
        ObjectNode all = Json.MAPPER.createObjectNode();
        data(job.data(), all.putObject("data"));
        model(job, all.putObject("model"));
        training(job.training(), all.putObject("training"));
        if (!job.isResident()) {
            all.put("shards", job.shards());
        }
        aggregate(job.aggregate(), all.putObject("aggregate"));
        CodecSpec codec = job.codec();
        if (codec != null) {
            all.putPOJO("codec", codec.inJobFile());
        }
        Continues earlier = job.continues();
        if (earlier != null) {
            all.putObject("continues").put("job", earlier.job().id()).put("afterRound", earlier.afterRound());
        }
        // Through its text, so that each number has the type that it has in a status that was read.
        return Json.MAPPER.convertValue(
                Json.parse(Json.bytes(withoutNulls(all)), JsonNode.class), new TypeReference<>() {});
    }

    /** Each value under its whole key, as {@code --set} takes it. A list is one value. */
    public static Map<String, String> flat(@Nullable Map<String, Object> settings) {
        Map<String, String> flat = new LinkedHashMap<>();
        if (settings != null) {
            settings.forEach((key, value) -> flatten(key, Json.MAPPER.valueToTree(value), flat));
        }
        return flat;
    }

    /** A value as it would be typed. */
    public static String text(JsonNode value) {
        if (value.isFloatingPointNumber()) {
            return value.decimalValue().stripTrailingZeros().toPlainString();
        }
        return value.isTextual() ? value.asText() : value.toString();
    }

    private static void flatten(String key, JsonNode value, Map<String, String> flat) {
        if (value.isObject() && !value.isEmpty()) {
            value.forEachEntry((name, part) -> flatten(key + "." + name, part, flat));
        } else {
            flat.put(key, text(value));
        }
    }

    private static ObjectNode withoutNulls(ObjectNode section) {
        section.removeNulls().forEach(part -> {
            if (part instanceof ObjectNode inner) {
                withoutNulls(inner);
            }
        });
        return section;
    }

    private static void data(DataSpec data, ObjectNode section) {
        section.put("path", Strings.emptyToNull(data.path()))
                .put("resident", data.resident())
                .put("validation", data.validation())
                .put("test", data.test())
                .put("label", data.label());
        ReadingOptions reading = data.reading();
        ObjectNode given = Json.MAPPER.valueToTree(reading);
        section.setAll(given.retain(reading.keysSet()));
        for (String word : List.of("task", "format", "dateOrder")) {
            section.put(
                    word, given.has(word) ? Ascii.toLowerCase(given.get(word).asText()) : null);
        }
        reading.types()
                .forEach((name, type) -> section.withObjectProperty("types").put(name, ReadingOptions.word(type)));
        if (data.partition().type() == Partition.Type.DIRICHLET) {
            section.putObject("partition").put("dirichlet", data.partition().alpha());
        } else if (data.partition().type() != Partition.Type.IID) {
            section.put("partition", "byLabel");
        }
    }

    private static void model(JobSpec job, ObjectNode section) {
        ObjectNode definition = Json.MAPPER.valueToTree(PackedFolder.without(job.model()));
        section.put("executor", job.executor())
                .setAll(definition.removeIf(value -> value.asText().length() > LONGEST_TEXT));
        WeightsSpec given = job.weights();
        if (given != null && job.continues() == null) {
            section.putObject("weights")
                    .put("file", given.file())
                    .put("job", given.job())
                    .put("keepEncoding", given.keepEncoding())
                    .set("fresh", given.fresh().isEmpty() ? null : Json.MAPPER.valueToTree(given.fresh()));
        }
    }

    private static void training(JobSpec.Training training, ObjectNode section) {
        section.put("rounds", training.rounds())
                .put("epochsPerRound", training.epochsPerRound())
                .put("stepsPerRound", training.stepsPerRound())
                .put("batchSize", training.batchSize())
                .put("microBatchSize", training.optimizer().microBatchSize())
                .put("numerics", training.exact() == null ? "native" : "exact")
                .put("seed", training.seed())
                .put("targetAccuracy", training.targetAccuracy())
                .put("keep", training.keepBest() ? "best" : "last")
                .put("monitor", training.monitored().name())
                .set("earlyStopping", Json.MAPPER.valueToTree(training.earlyStopping()));
        optimizer(training.optimizer(), section.putObject("optimizer").put("learningRate", training.learningRate()));
        schedule(training.schedule(), section.putObject("schedule"));
        ClassWeights weights = training.classWeights();
        if (ClassWeights.BALANCED.equals(weights)) {
            section.put("classWeights", "balanced");
        } else if (weights != null) {
            section.putPOJO("classWeights", weights.byName().isEmpty() ? weights.inOrder() : weights.byName());
        }
    }

    private static void optimizer(Optimizer optimizer, ObjectNode section) {
        section.put("type", ReadingOptions.word(optimizer.type())).put("weightDecay", optimizer.weightDecay());
        if (optimizer.type() == Optimizer.Type.SGD) {
            section.put("momentum", optimizer.momentum());
        } else {
            section.put("beta1", optimizer.beta1())
                    .put("beta2", optimizer.beta2())
                    .put("epsilon", optimizer.epsilon());
        }
        if (optimizer.clipNorm() > 0) {
            section.put("clipNorm", optimizer.clipNorm());
        }
        if (optimizer.proximal() > 0) {
            section.put("proximal", optimizer.proximal());
        }
        section.put("keepState", optimizer.keepsState());
    }

    private static void schedule(RateSchedule schedule, ObjectNode section) {
        section.put("type", ReadingOptions.word(schedule.type())).put("warmupSteps", schedule.warmupSteps());
        switch (schedule.type()) {
            case CONSTANT -> {}
            case COSINE, LINEAR -> section.put("finalFactor", schedule.factor());
            case STEP -> section.put("everyRounds", schedule.rounds()).put("factor", schedule.factor());
        }
    }

    private static void aggregate(Aggregate rule, ObjectNode section) {
        section.put("type", rule.type().key());
        CodecSpec codec = rule.codec();
        if (codec != null) {
            section.putPOJO("codec", codec.inJobFile());
        }
        switch (rule.type()) {
            case TRIMMED_MEAN -> section.put("trim", rule.trim());
            case KRUM -> section.put("faulty", rule.faulty()).put("keep", rule.keep());
            case NESTEROV -> section.put("learningRate", rule.learningRate()).put("momentum", rule.momentum());
            case ADAM ->
                section.put("learningRate", rule.learningRate())
                        .put("beta1", rule.momentum())
                        .put("beta2", rule.beta2())
                        .put("epsilon", rule.epsilon());
            default -> {}
        }
    }
}
