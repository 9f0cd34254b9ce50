package dev.assay.audit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Claim;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.InSweep;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Verifies;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Ending;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.TaskId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What ties an ended job to the job that repeats it: the second's input, and the check that it was true to the first. */
public final class Repetition {
    private final Bundle first;
    private final List<RunHistory> runs;
    private final JobStatus result;
    private final Evidence evidence;

    public Repetition(Bundle first) {
        this.first = first;
        this.runs = RunHistory.all(first.histories());
        this.result = first.status();
        this.evidence = new Evidence(first, runs);
    }

    /** What the trainers signed for each shard-round that is in the model. */
    public List<Claim> claims() {
        Map<TaskId, HostName> trainers = new HashMap<>();
        Map<TaskId, ShardRound> work = new HashMap<>();
        RunHistory.calls(runs, "Train").forEach(call -> {
            HostActivities.TrainTask task = call.argument(0, HostActivities.TrainTask.class);
            trainers.put(task.id(), HostName.ofQueue(call.queue()).orElseThrow());
            work.put(task.id(), task.work());
        });
        Map<TaskId, Commitment> signed = new HashMap<>();
        RunHistory.calls(runs, "Inspect")
                .map(call -> call.argument(0, Commitment.class))
                .forEach(commitment -> signed.put(commitment.task(), commitment));
        List<Claim> claims = new ArrayList<>();
        List<List<TaskId>> included = evidence.included(result);
        for (int round = 1; round <= included.size(); round++) {
            for (TaskId task : included.get(round - 1)) {
                Commitment commitment = requireNonNull(signed.get(task));
                claims.add(new Claim(
                        round,
                        task.shard(),
                        round - task.round(),
                        requireNonNull(trainers.get(task)),
                        commitment.boundaries().get(0),
                        Ending.of(requireNonNull(work.get(task)), commitment.boundaries())));
            }
        }
        return claims;
    }

    /** The first job's own input, with only keys changed that change no bit. */
    public JsonNode input(Sealed storedClaims) {
        JobSpec job = RunHistory.job(runs);
        ObjectNode input =
                (ObjectNode) Trees.ofPayloads(runs.get(0).start().getInput()).get(0);
        input.putObject("verify")
                .put("mode", Verify.Mode.FULL.key())
                .put("verifiers", job.verify().verifiers())
                .put(
                        "segments",
                        Math.min(
                                Verify.FEWEST_SEGMENTS,
                                requireNonNull(result.verification()).settings().segments()));
        input.remove(List.of("replicas", InSweep.KEY));
        // Some of its hosts may be gone or banned by now, and it takes a second to repeat the first one's work.
        input.withObjectProperty("hosts")
                .put("min", 1)
                .put("max", Math.max(2, job.hosts().max()));
        // A repetition of a stopped job completes, and can itself be repeated.
        Integer ownLimit = job.verifies() == null ? null : job.verifies().stoppedAfter();
        Integer stoppedAfter = result.finish() == null ? Integer.valueOf(result.round()) : ownLimit;
        return input.set(
                "verifies",
                Trees.of(new Verifies(
                        result.key(),
                        requireNonNull(result.verification()).profile(),
                        stoppedAfter,
                        job.hosts().min() - result.convictions().size(),
                        storedClaims)));
    }

    /** Throws unless the second job is this one again, and was told what these trainers signed. */
    void check(Bundle second) {
        List<RunHistory> again = RunHistory.all(second.histories());
        String place = BundleFile.REPETITION + BundleFile.historyName(1);
        Verifies verifies = second.status().state() == JobState.COMPLETED
                ? RunHistory.job(again).verifies()
                : null;
        if (verifies == null || !verifies.job().equals(result.key())) {
            throw new AuditException(place, "it is not a completed repetition of this job");
        }
        Trees.requireSame(place, "the job", training(second, again), training(first, runs));
        Map<Integer, List<Claim>> byRound = claims().stream().collect(Collectors.groupingBy(Claim::round));
        RunHistory.calls(again, "LoadClaims")
                .forEach(call -> call.answer(Claim[].class)
                        .ifPresent(told -> Trees.requireSame(
                                BundleFile.REPETITION + call.place(),
                                "what the first trainers signed",
                                Trees.of(told),
                                Trees.of(byRound.getOrDefault(call.argument(1, Integer.class), List.of())))));
    }

    /** What the bits of each round depend on. */
    private static JsonNode training(Bundle bundle, List<RunHistory> runs) {
        Plan plan = new Evidence(bundle, runs).plan().orElseThrow();
        return Trees.of(Map.of(
                "dataset", plan.dataset(),
                "recipe", plan.recipe(),
                "firstWeights", plan.initial().sha256(),
                "aggregate", RunHistory.job(runs).aggregate(),
                "profile", requireNonNull(bundle.status().verification()).profile()));
    }
}
