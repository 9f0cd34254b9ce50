package dev.assay.audit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.assay.crypto.CryptoException;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.owner.Contribution;
import dev.assay.workflow.owner.Inspection;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.owner.Ruling;
import dev.assay.workflow.owner.Stale;
import dev.assay.workflow.spec.Continues;
import dev.assay.workflow.spec.WeightsSpec;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.verification.Sketches;
import dev.assay.workflow.work.TaskId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Checks the signatures and hash links in a job's histories, each on its own and without the workflow code. */
final class Evidence {
    private final Bundle bundle;
    private final List<RunHistory> runs;

    Evidence(Bundle bundle, List<RunHistory> runs) {
        this.bundle = bundle;
        this.runs = runs;
    }

    static Map<HostName, PublicIdentity> admittedHosts(List<RunHistory> runs) {
        Map<HostName, PublicIdentity> hosts = new TreeMap<>();
        RunHistory.calls(runs, "Admit")
                .filter(call -> call.answer(OwnerActivities.Admission.class)
                        .filter(answer -> answer.refusal() == null)
                        .isPresent())
                .forEach(call -> {
                    HostIdentity host = call.argument(0, HostIdentity.class);
                    if (!hosts.computeIfAbsent(host.name(), name -> host.keys()).equals(host.keys())) {
                        throw new AuditException(call.place(), "the host was admitted with other keys before");
                    }
                });
        return hosts;
    }

    /** The plan, unless the job was refused or ended before it had one. */
    Optional<Plan> plan() {
        return RunHistory.preparations(runs)
                .flatMap(call -> call.answer(Plan.class).stream())
                .findFirst();
    }

    void checkKeys() {
        if (plan().filter(plan -> !bundle.owner().equals(plan.owner())).isPresent()) {
            throw new AuditException(
                    "keys.json", "the job ran under another owner's key than the one that signed the bundle");
        }
        Trees.requireSame("keys.json", "the list of hosts", Trees.of(bundle.hosts()), Trees.of(admittedHosts(runs)));
    }

    /** Each commitment that the owner drew for is what its host sent and signed, and its draw is the owner's signature. */
    int checkCommitmentsAndDraws() {
        Map<TaskId, ActivityCall> trained = new HashMap<>();
        RunHistory.calls(runs, "Train")
                .forEach(call -> trained.put(
                        call.argument(0, HostActivities.TrainTask.class).id(), call));
        List<ActivityCall> inspections = RunHistory.calls(runs, "Inspect").toList();
        for (ActivityCall inspection : inspections) {
            Commitment commitment = inspection.argument(0, Commitment.class);
            ActivityCall training = trained.get(commitment.task());
            if (training == null) {
                throw new AuditException(inspection.place(), "the commitment is for a task that no host was given");
            }
            Commitment sent = training.answer(HostActivities.Trained.class)
                    .orElseThrow(
                            () -> new AuditException(training.place(), "the host's commitment is missing or malformed"))
                    .commitment();
            verify(training, "the host's signature on its commitment", () -> sent.verify(keysOf(training)));
            Trees.requireSame(inspection.place(), "the commitment", Trees.of(commitment), Trees.of(sent));
            inspection
                    .answer(Inspection.class)
                    .ifPresent(found -> verify(
                            inspection,
                            "the owner's signature that seeds the draw",
                            () -> bundle.owner().verify(commitment.drawStatement(), found.draw())));
        }
        checkSketches(trained);
        return inspections.size();
    }

    /** The sketches that a draw by size went by are signed by their trainer. */
    private void checkSketches(Map<TaskId, ActivityCall> trained) {
        RunHistory.calls(runs, "MeasureSegments").forEach(call -> {
            Sketches sketches = call.argument(0, Sketches.class);
            verify(
                    call,
                    "the host's signature on its sketches",
                    () -> sketches.verify(keysOf(requireNonNull(trained.get(sketches.task())))));
        });
    }

    int countSignedReplays() {
        return (int) signedReplays(any -> true).count();
    }

    /** The verifiers' replays that are signed. The workflow takes any other for a lost task, as its replay shows. */
    Stream<ActivityCall> signedReplays(Predicate<ActivityCall> among) {
        return RunHistory.calls(runs, "Replay").filter(among).filter(this::isSigned);
    }

    int checkRulings() {
        int rulings = 0;
        for (ActivityCall call : RunHistory.calls(runs, "Referee").toList()) {
            Replay replay = call.answer(Ruling.class).map(Ruling::replay).orElse(null);
            if (replay != null) {
                verify(call, "the owner's signature on the referee's replay", () -> replay.verify(bundle.owner()));
                Trees.requireSame(
                        call.place(),
                        "the referee's task",
                        Trees.of(replay.task()),
                        Trees.of(call.argument(0, TaskId.class)));
                rulings++;
            }
        }
        return rulings;
    }

    /** The result's rounds form a chain of aggregates from the first weights to the model. */
    void checkLinks(JobStatus result) {
        Set<List<Sha256>> links = new HashSet<>();
        forEachAggregate((call, merged) ->
                links.add(List.of(call.argument(2, Weights.class).sha256(), merged)));
        Sha256 first = plan().map(plan -> plan.initial().sha256()).orElse(null);
        Sha256 weights = first;
        for (int number = 1; number <= Math.max(result.round(), result.rounds().size()); number++) {
            RoundStatus round =
                    number <= result.rounds().size() ? result.rounds().get(number - 1) : null;
            if (round == null || round.round() != number) {
                throw new AuditException("round " + number, "it is missing from result.json");
            }
            if (weights == null || !links.contains(List.of(weights, round.weightsSha256()))) {
                throw new AuditException(
                        "round " + number,
                        "the histories have no aggregate that leads from the weights before it to "
                                + round.weightsSha256());
            }
            weights = round.weightsSha256();
        }
        int kept = result.modelRound();
        if (kept < 0 || kept > result.round()) {
            throw new AuditException("result.json", "modelRound is none of the job's rounds");
        }
        Continues earlier = first == null || result.start() == null
                ? null
                : RunHistory.job(runs).continues();
        Sha256 start = earlier == null || earlier.best() == null
                ? first
                : earlier.best().sha256();
        Sha256 model = kept == 0 ? start : result.rounds().get(kept - 1).weightsSha256();
        if (result.weightsSha256() != null && !result.weightsSha256().equals(model)) {
            throw new AuditException("result.json", "weightsSha256 is not the hash that round " + kept + " led to");
        }
    }

    /** For each of the result's rounds, the tasks whose updates its aggregate merged. */
    List<List<TaskId>> included(JobStatus result) {
        Map<String, List<TaskId>> byOutcome = new HashMap<>();
        // Where a round was aggregated more than once, the last is the one that stood.
        forEachAggregate((call, merged) -> {
            var updates = List.of(call.argument(3, Contribution[].class));
            Stale stale = updates.get(0).stale();
            int round = updates.get(0).task().round() + (stale == null ? 0 : stale.rounds());
            byOutcome.put(round + " " + merged, Lists.transform(updates, Contribution::task));
        });
        return result.rounds().stream()
                .map(round -> requireNonNull(byOutcome.get(round.round() + " " + round.weightsSha256())))
                .toList();
    }

    /** What a round of the result left, with the state of the optimizers. */
    Weights weightsAfter(JobStatus result, int number) {
        Weights weights = plan().orElseThrow().initial();
        Map<List<Object>, Weights> next = new HashMap<>();
        forEachAggregate((call, merged) -> next.put(
                List.of(call.argument(2, Weights.class).sealed(), merged),
                requireNonNull(call.answer(Aggregation.class).orElseThrow().model())
                        .weights()));
        for (RoundStatus round : result.rounds().subList(0, number)) {
            weights = requireNonNull(next.get(List.<Object>of(weights.sealed(), round.weightsSha256())));
        }
        return weights;
    }

    /** Each aggregation that gave a model, with the hash of that. */
    private void forEachAggregate(BiConsumer<ActivityCall, Sha256> action) {
        for (ActivityCall call : RunHistory.calls(runs, "Aggregate").toList()) {
            call.answer(Aggregation.class)
                    .map(Aggregation::model)
                    .ifPresent(merged -> action.accept(call, merged.weights().sha256()));
        }
    }

    /** A job that was given weights started from those, and not from others. */
    void checkGivenWeights() {
        plan().ifPresent(plan -> {
            WeightsSpec given = RunHistory.job(runs).weights();
            if (given != null && !plan.initial().equals(given.packed())) {
                throw new AuditException("the first weights", "they are not those that the job was given");
            }
        });
    }

    private boolean isSigned(ActivityCall call) {
        try {
            var answer = call.answer(HostActivities.Replayed.class);
            answer.ifPresent(found -> found.replay().verify(keysOf(call)));
            return answer.isPresent();
        } catch (CryptoException e) {
            return false;
        }
    }

    private PublicIdentity keysOf(ActivityCall call) {
        return bundle.hosts().entrySet().stream()
                .filter(host -> host.getKey().queue().equals(call.queue()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow(
                        () -> new AuditException(call.place(), "the task went to a host that the job never admitted"));
    }

    static void verify(ActivityCall call, String what, Runnable check) {
        try {
            check.run();
        } catch (CryptoException e) {
            throw new AuditException(call.place(), what + " is not valid");
        }
    }
}
