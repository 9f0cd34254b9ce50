package dev.assay.orchestration.round;

import static java.util.Objects.requireNonNull;

import dev.assay.executor.Evaluation;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.flow.Branch;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.HostConduct;
import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.status.Journal;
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
final class SiteScores {
    private static final long LEAST_GRACE_MILLIS = 5_000;

    private final Terms terms;
    private final Journal journal;
    private final HeldHosts held;
    private final HostConduct conduct;
    private final Tasks tasks;

    /** The sites' answers by shard, and their mean, in which each counts as it does in the aggregate. */
    record Pooled(
            SortedMap<Integer, HostActivities.Scored> bySite,
            double loss,
            @Nullable Double accuracy) {}

    SiteScores(Terms terms, Journal journal, HeldHosts held, HostConduct conduct, Tasks tasks) {
        this.terms = terms;
        this.journal = journal;
        this.held = held;
        this.conduct = conduct;
        this.tasks = tasks;
    }

    /**
     * Asks the sites that have just trained, which are free, and failing those whichever site there is. Scoring is less
     * work than training, so once a site has answered the others get only as long as the round has taken.
     */
    Pooled validate(int round, Weights weights, List<Integer> shards, long roundMillis) {
        long until = Workflow.currentTimeMillis() + terms.job().timeouts().siteMillis();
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
                    && terms.shards().stream()
                            .allMatch(shard -> faults.containsKey(shard)
                                    || conduct.isAbsent(host(shard))
                                    || journal.isConvicted(host(shard)));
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
                terms.job().timeouts().siteMillis(),
                new TreeMap<>());
    }

    /** The same on the validation rows, for weights that no round made. */
    Optional<Pooled> validateStart(Weights weights) {
        return ask(
                1, weights, present(), /* test= */ false, terms.job().timeouts().siteMillis(), new TreeMap<>());
    }

    /** Missing unless every site has told its own. */
    @Nullable
    Double trainingLoss(Pooled scores) {
        return scores.bySite.values().stream().allMatch(site -> site.training() != null)
                ? mean(scores.bySite, site -> requireNonNull(site.training()).loss())
                : null;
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
                            terms.accuracy(validation),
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
        Branch<Boolean> asking = Branch.start(() -> {
            Parallel.forEach(
                    shards,
                    shard -> askSite(terms.whole(round, shard, weights), test, faults)
                            .ifPresent(scored -> answers.put(shard, scored)));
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
                        mean(answers, site -> site.heldOut().loss()),
                        terms.hasClasses()
                                ? mean(answers, site -> site.heldOut().accuracy())
                                : null));
    }

    private Optional<HostActivities.Scored> askSite(Assignment assignment, boolean test, Map<Integer, String> faults) {
        int shard = assignment.work().shard();
        HeldHost site = held.take(host(shard)).orElse(null);
        Reply<HostActivities.Scored> reply = site == null ? null : tasks.score(site, assignment, test);
        if (reply instanceof Reply.Answer<HostActivities.Scored> answer) {
            if (isFinite(answer.value().heldOut()) && isFinite(answer.value().training())) {
                return Optional.of(answer.value());
            }
            faults.put(shard, TaskLoss.DIVERGED.words());
        } else if (reply instanceof Reply.Lost<?> task && task.loss().claimsFault()) {
            faults.put(shard, task.loss().words());
        } else if (reply instanceof Reply.Lost<?> task) {
            tasks.lost(requireNonNull(site), assignment.work(), task);
        }
        return Optional.empty();
    }

    private double mean(
            SortedMap<Integer, HostActivities.Scored> answers, ToDoubleFunction<HostActivities.Scored> figure) {
        List<Integer> rows = terms.plan().shardRows();
        long allRows = answers.keySet().stream().mapToLong(rows::get).sum();
        double mean = 0;
        for (Map.Entry<Integer, HostActivities.Scored> site : answers.entrySet()) {
            mean += (double) rows.get(site.getKey()) / (double) allRows * figure.applyAsDouble(site.getValue());
        }
        return mean;
    }

    private List<Integer> present() {
        return terms.shards().stream().filter(shard -> held.holds(host(shard))).toList();
    }

    private HostName host(int shard) {
        return terms.plan().sites().get(shard).host();
    }

    private static boolean isFinite(@Nullable Evaluation score) {
        return score == null || Double.isFinite(score.lossSum());
    }
}
