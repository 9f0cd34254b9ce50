package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.executor.Numerics;
import dev.assay.executor.Optimizer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a job's {@code training} section. */
final class TrainingParser {
    private TrainingParser() {}

    /** A job that repeats one that was stopped ends as early, on the schedule of all the rounds. */
    static JobSpec.Training parse(
            Setting training, boolean pretrained, @Nullable Integer stoppedAfter, @Nullable Continues earlier) {
        training.refuseBeside("stepsPerRound", "epochsPerRound");
        int batchSize = pretrained && !training.has("batchSize")
                ? 8
                : training.get("batchSize").whole();
        Integer microBatchSize = training.get("microBatchSize").ifGiven(Setting::whole);
        Optimizer optimizer = optimizer(training.get("optimizer").section(), pretrained, microBatchSize);
        double usualRate = optimizer.type() == Optimizer.Type.SGD ? 0.02 : pretrained ? 0.0002 : 0.001;
        int rounds = training.get("rounds").whole();
        int scheduled = earlier == null ? rounds : Math.max(earlier.plannedRounds(), earlier.afterRound() + rounds);
        return new JobSpec.Training(
                stoppedAfter == null ? rounds : Math.max(1, Math.min(rounds, stoppedAfter)),
                training.get("epochsPerRound").ifGiven(Setting::whole),
                training.get("stepsPerRound").ifGiven(Setting::whole),
                batchSize,
                training.get("optimizer").get("learningRate").numberOr(usualRate),
                schedule(training.get("schedule").section(), scheduled),
                optimizer,
                training.get("seed").longWhole(),
                training.get("targetAccuracy").ifGiven(Setting::number),
                training.get("earlyStopping").section().ifGiven(TrainingParser::earlyStopping),
                training.has("keep") ? training.get("keep").text().equals("best") : training.has("earlyStopping"),
                training.get("numerics").text().equals("exact") ? Integer.valueOf(Numerics.EXACT) : null,
                monitor(training.get("monitor").section()),
                training.get("classWeights").ifGiven(TrainingParser::classWeights));
    }

    private static JobSpec.EarlyStopping earlyStopping(Setting rule) {
        return new JobSpec.EarlyStopping(
                rule.get("patience").whole(), rule.get("minChange").number());
    }

    private static Optimizer optimizer(Setting optimizer, boolean pretrained, @Nullable Integer microBatchSize) {
        Optimizer.Type type = pretrained && !optimizer.has("type")
                ? Optimizer.Type.ADAMW
                : optimizer.get("type").choice(Optimizer.Type.class);
        optimizer.refuseKeysNotFor(ReadingOptions.word(type));
        boolean keepState =
                optimizer.has("keepState") ? optimizer.get("keepState").flag() : pretrained;
        return new Optimizer(
                type,
                optimizer.isGiven() ? optimizer.get("momentum").number() : 0.9,
                optimizer.get("weightDecay").numberOr(type == Optimizer.Type.ADAMW ? 0.01 : 0),
                optimizer.get("beta1").number(),
                optimizer.get("beta2").number(),
                optimizer.get("epsilon").number(),
                optimizer.get("clipNorm").numberOr(0),
                optimizer.get("proximal").number(),
                keepState ? true : null,
                microBatchSize);
    }

    private static RateSchedule schedule(Setting schedule, int rounds) {
        RateSchedule.Type type = schedule.get("type").choice(RateSchedule.Type.class);
        int warmup = schedule.get("warmupSteps").whole();
        schedule.refuseKeysNotFor(schedule.get("type").text());
        return switch (type) {
            case CONSTANT -> new RateSchedule(type, warmup, 1, 1);
            case COSINE, LINEAR ->
                new RateSchedule(
                        type, warmup, rounds, schedule.get("finalFactor").number());
            case STEP ->
                new RateSchedule(
                        type,
                        warmup,
                        schedule.get("everyRounds").required().whole(),
                        schedule.get("factor").number());
        };
    }

    private static @Nullable Monitor monitor(Setting setting) {
        Monitor usual = Monitor.named(setting.get("name").text());
        Monitor monitor = setting.has("goal")
                ? new Monitor(usual.name(), setting.get("goal").text().equals("min"))
                : usual;
        if (!monitor.takesMetrics() && !monitor.equals(usual)) {
            throw setting.get("goal").invalid("would choose the worst " + monitor.name() + ". Remove it.");
        }
        return monitor.equals(Monitor.LOSS) ? null : monitor;
    }

    private static ClassWeights classWeights(Setting setting) {
        JsonNode given = setting.value();
        Map<String, Double> byName = new TreeMap<>();
        given.forEachEntry(
                (name, weight) -> byName.put(name, setting.get(name).required().number()));
        List<Double> inOrder =
                given.isArray() ? given.valueStream().map(JsonNode::asDouble).toList() : List.of();
        if (given.isContainerNode() && given.isEmpty()) {
            throw setting.invalid("is empty. Give weights, or write balanced.");
        }
        return new ClassWeights(byName, inOrder);
    }
}
