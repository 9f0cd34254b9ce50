package dev.assay.workflow.spec;

import dev.assay.executor.Optimizer;
import dev.assay.workflow.spec.Section.Range;
import java.util.List;
import java.util.Locale;

/** Reads a job's {@code training} section. */
final class TrainingParser {
    // A job's status lists every round, and has to fit in one payload.
    private static final int MOST_ROUNDS = 5_000;
    private static final int MOST_STEPS = 100_000_000;

    private TrainingParser() {}

    static JobSpec.Training parse(Section training) {
        training.allowing(
                "rounds",
                "epochsPerRound",
                "stepsPerRound",
                "batchSize",
                "optimizer",
                "schedule",
                "seed",
                "targetAccuracy",
                "earlyStopping",
                "keep");
        if (training.has("epochsPerRound") && training.has("stepsPerRound")) {
            throw training.invalid("stepsPerRound", "cannot stand beside epochsPerRound. Keep one of the two.");
        }
        Section section = training.section("optimizer")
                .allowing(
                        "type",
                        "learningRate",
                        "momentum",
                        "weightDecay",
                        "beta1",
                        "beta2",
                        "epsilon",
                        "clipNorm",
                        "proximal");
        Optimizer optimizer = optimizer(section, training.has("optimizer") ? 0 : 0.9);
        int rounds = training.whole("rounds", 10, 1, MOST_ROUNDS);
        return new JobSpec.Training(
                rounds,
                training.has("epochsPerRound") ? training.whole("epochsPerRound", 1, 1, 10_000) : null,
                training.has("stepsPerRound") ? training.whole("stepsPerRound", 1, 1, MOST_STEPS) : null,
                training.whole("batchSize", 64, 1, 65_536),
                section.number("learningRate", optimizer.type() == Optimizer.Type.SGD ? 0.02 : 0.001, Range.POSITIVE),
                schedule(training.sectionOr("schedule", "type"), rounds),
                optimizer,
                training.anyWhole("seed", 1),
                training.has("targetAccuracy") ? training.number("targetAccuracy", 1, Range.SHARE) : null,
                training.has("earlyStopping") ? earlyStopping(training.section("earlyStopping")) : null,
                training.choice("keep", training.has("earlyStopping") ? "best" : "last", "best", "last")
                        .equals("best"));
    }

    private static JobSpec.EarlyStopping earlyStopping(Section rule) {
        rule.allowing("patience", "minChange");
        return new JobSpec.EarlyStopping(
                rule.whole("patience", 3, 1, MOST_ROUNDS), rule.number("minChange", 0, Range.NOT_NEGATIVE));
    }

    private static Optimizer optimizer(Section optimizer, double defaultMomentum) {
        String name = optimizer.choice("type", "sgd", "sgd", "adam", "adamw");
        Optimizer.Type type = Optimizer.Type.valueOf(name.toUpperCase(Locale.ROOT));
        optimizer.refuse(name, type == Optimizer.Type.SGD ? List.of("beta1", "beta2", "epsilon") : List.of("momentum"));
        return new Optimizer(
                type,
                optimizer.number("momentum", defaultMomentum, Range.BELOW_ONE),
                optimizer.number("weightDecay", type == Optimizer.Type.ADAMW ? 0.01 : 0, Range.NOT_NEGATIVE),
                optimizer.number("beta1", 0.9, Range.BELOW_ONE),
                optimizer.number("beta2", 0.999, Range.BELOW_ONE),
                optimizer.number("epsilon", 1e-8, Range.POSITIVE),
                optimizer.number("clipNorm", 0, Range.POSITIVE),
                optimizer.number("proximal", 0, Range.NOT_NEGATIVE));
    }

    private static RateSchedule schedule(Section schedule, int rounds) {
        schedule.allowing("type", "warmupSteps", "finalFactor", "everyRounds", "factor");
        String name = schedule.choice("type", "constant", "constant", "cosine", "linear", "step");
        RateSchedule.Type type = RateSchedule.Type.valueOf(name.toUpperCase(Locale.ROOT));
        int warmup = schedule.whole("warmupSteps", 0, 0, MOST_STEPS);
        return switch (type) {
            case CONSTANT -> {
                schedule.refuse(name, List.of("finalFactor", "everyRounds", "factor"));
                yield new RateSchedule(type, warmup, 1, 1);
            }
            case COSINE, LINEAR -> {
                schedule.refuse(name, List.of("everyRounds", "factor"));
                yield new RateSchedule(type, warmup, rounds, schedule.number("finalFactor", 0, Range.BELOW_ONE));
            }
            case STEP -> {
                schedule.refuse(name, List.of("finalFactor"));
                schedule.require("everyRounds", "Say after how many rounds the rate drops, as in everyRounds: 10.");
                yield new RateSchedule(
                        type,
                        warmup,
                        schedule.whole("everyRounds", 1, 1, MOST_ROUNDS),
                        schedule.number("factor", 0.1, Range.SHARE));
            }
        };
    }
}
