package dev.assay.orchestration.protocol1;

import dev.assay.executor.Evaluation;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.flow.Branch;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.SiteScore;
import dev.assay.workflow.work.Assignment;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Has sites score a model on their own rows, where the owner has none. */
final class SiteScoresV1 {
    private static final long LEAST_GRACE_MILLIS = 5_000;

    private final PartsV1 parts;

    /** The sites' answers by shard, and their mean, in which each counts as it does in the aggregate. */
    record Pooled(
            SortedMap<Integer, HostActivities.Scored> bySite,
            double loss,
            @Nullable Double accuracy) {}

    SiteScoresV1(PartsV1 parts) {
        this.parts = parts;
    }

    /**
     * Asks the sites that have just trained, which are free, and failing those whichever site there is. Scoring is less
     * work than training, so once a site has answered the others get only as long as the round has taken.
     */
    Pooled validate(int round, Weights weights, List<Integer> shards, long roundMillis) {
        long until =
                Workflow.currentTimeMillis() + parts.terms().job().timeouts().siteMillis();
        SortedMap<Integer, String> faults = new TreeMap<>();
        Supplier<List<Integer>> untried = () ->
                present().stream().filter(shard -> !faults.containsKey(shard)).toList();
        for (List<Integer> asked = shards; ; asked = untried.get()) {
            Optional<Pooled> scores =
                    ask(round, weights, asked, /* test= */ false, Math.max(LEAST_GRACE_MILLIS, roundMillis), faults);
            if (scores.isPresent()) {
                return scores.get();
            }
            boolean hopeless = untried.get().isEmpty()
                    && parts.terms().shards().stream()
                            .allMatch(shard -> faults.containsKey(shard)
                                    || parts.pool().isAbsent(host(shard))
                                    || parts.journal().isConvicted(host(shard)));
            long left = until - Workflow.currentTimeMillis();
            if (hopeless
                    || left <= 0
                    || !Workflow.await(
                            Duration.ofMillis(left), () -> !untried.get().isEmpty())) {
                throw FailureType.JOB_FAULT.failure("round " + round
                        + (faults.isEmpty()
                                ? ": all sites have stopped"
                                : ", on every site: " + faults.get(faults.firstKey())));
            }
        }
    }

    /** Empty if no site answers. */
    Optional<Pooled> test(int round, Weights weights) {
        return ask(
                round,
                weights,
                present(),
                /* test= */ true,
                parts.terms().job().timeouts().siteMillis(),
                new TreeMap<>());
    }

    List<SiteScore> describe(Pooled scores) {
        return scores.bySite.entrySet().stream()
                .map(site -> {
                    Evaluation training = site.getValue().training();
                    Evaluation validation = site.getValue().heldOut();
                    return new SiteScore(
                            host(site.getKey()),
                            training == null ? null : training.loss(),
                            validation.loss(),
                            parts.terms().accuracy(validation),
                            true);
                })
                .toList();
    }

    private Optional<Pooled> ask(
            int round,
            Weights weights,
            List<Integer> shards,
            boolean test,
            long graceMillis,
            Map<Integer, String> faults) {
        SortedMap<Integer, HostActivities.Scored> answers = new TreeMap<>();
        Runnable askAll = () -> Parallel.forEach(
                shards,
                shard -> parts.pool().take(host(shard)).ifPresent(site -> {
                    Assignment assignment = parts.terms().whole(round, shard, weights);
                    ReplyV1<HostActivities.Scored> reply = parts.tasks().score(site, assignment, test);
                    if (reply instanceof ReplyV1.Answer<HostActivities.Scored> answer) {
                        if (isFinite(answer.value().heldOut())
                                && isFinite(answer.value().training())) {
                            answers.put(shard, answer.value());
                        } else {
                            faults.put(shard, VerificationV1.DIVERGED);
                        }
                    } else if (reply instanceof ReplyV1.Loss<?> loss && loss.claimsFault()) {
                        faults.put(shard, loss.reason());
                    } else {
                        parts.pool()
                                .lost(
                                        site.name(),
                                        site.lease(),
                                        assignment.work().place(),
                                        (ReplyV1.Loss<?>) reply);
                    }
                }));
        Branch<Boolean> asking = Branch.start(() -> {
            askAll.run();
            return true;
        });
        try {
            Workflow.await(() -> asking.isDone() || !answers.isEmpty());
            if (Workflow.await(Duration.ofMillis(graceMillis), asking::isDone)) {
                asking.get();
            }
        } finally {
            asking.cancel();
        }
        return answers.isEmpty()
                ? Optional.empty()
                : Optional.of(new Pooled(
                        answers,
                        mean(answers, Evaluation::loss),
                        parts.terms().hasClasses() ? mean(answers, Evaluation::accuracy) : null));
    }

    private double mean(SortedMap<Integer, HostActivities.Scored> answers, ToDoubleFunction<Evaluation> figure) {
        List<Integer> rows = parts.terms().plan().shardRows();
        long allRows = answers.keySet().stream().mapToLong(rows::get).sum();
        double mean = 0;
        for (Map.Entry<Integer, HostActivities.Scored> site : answers.entrySet()) {
            mean += (double) rows.get(site.getKey())
                    / (double) allRows
                    * figure.applyAsDouble(site.getValue().heldOut());
        }
        return mean;
    }

    private List<Integer> present() {
        return parts.terms().shards().stream()
                .filter(shard -> parts.pool().holds(host(shard)))
                .toList();
    }

    private HostName host(int shard) {
        return parts.terms().plan().sites().get(shard).host();
    }

    private static boolean isFinite(@Nullable Evaluation score) {
        return score == null || Double.isFinite(score.lossSum());
    }
}
