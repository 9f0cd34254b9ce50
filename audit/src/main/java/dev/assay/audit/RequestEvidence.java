package dev.assay.audit;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.workflow.inference.Delivery;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.PartWork;
import dev.assay.workflow.inference.RequestPlan;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.inference.SignedResult;
import dev.assay.workflow.message.HostName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Checks the keys, signatures and hash links in a request's history, each on its own and without the workflow code. */
final class RequestEvidence {
    private final Bundle bundle;
    private final List<RunHistory> runs;

    /** A result that its host signed for that part of this request. */
    record Answer(HostName host, int part, PartResult result) {}

    RequestEvidence(Bundle bundle, RunHistory run) {
        this.bundle = bundle;
        this.runs = List.of(run);
    }

    void checkKeys() {
        if (plan().filter(plan -> !bundle.owner().equals(plan.owner())).isPresent()) {
            throw new AuditException(
                    "keys.json", "the request ran under another owner's key than the one that signed the bundle");
        }
        Trees.requireSame(
                "keys.json", "the list of hosts", Trees.of(bundle.hosts()), Trees.of(Evidence.admittedHosts(runs)));
    }

    /** Returns the signed results. The workflow takes any other for a lost task, so the owner has looked at no other. */
    List<Answer> checkResults() {
        List<Answer> answers = RunHistory.calls(runs, "Predict")
                .flatMap(call -> signed(call).stream())
                .toList();
        Set<PartResult> results = answers.stream().map(Answer::result).collect(Collectors.toSet());
        RunHistory.calls(runs, "InspectResult").forEach(call -> {
            if (!results.contains(call.argument(0, PartResult.class))) {
                throw new AuditException(
                        call.place(), "the result bears no valid signature of a host that was asked for it");
            }
        });
        return answers;
    }

    /** Each convicted host signed another result than the referee's, and is not paid. */
    void checkConvictions(RequestStatus stated, List<Answer> answers) {
        Map<Integer, Sha256> rulings = new HashMap<>();
        RunHistory.calls(runs, "RefereePart")
                .forEach(call -> call.answer(PartResult.class)
                        .ifPresent(ruling ->
                                rulings.put(call.argument(0, PartWork.class).part(), ruling.sha256())));

        for (RequestStatus.Liar liar : stated.convictions()) {
            Sha256 truth = rulings.get(liar.part());
            boolean lied = truth != null
                    && answers.stream()
                            .anyMatch(answer -> answer.host.equals(liar.host())
                                    && answer.part == liar.part()
                                    && !answer.result.sha256().equals(truth));
            if (!lied) {
                throw new AuditException(
                        "result.json, convictions",
                        liar.host() + " signed nothing for part " + liar.part()
                                + " that differs from the referee's result");
            }
            if (stated.ledger().paid().containsKey(liar.host())) {
                throw new AuditException(Settlements.PLACE, liar.host() + " was convicted, and yet is paid");
            }
        }
    }

    /** The output is the one that the owner joined. Which results went into it, the replay shows. */
    void checkOutput(RequestStatus stated) {
        RequestStatus.Output output = stated.output();
        if (output != null
                && RunHistory.calls(runs, "Deliver")
                        .flatMap(call -> call.answer(Delivery.class).stream())
                        .noneMatch(joined -> joined.sha256().equals(output.sha256()))) {
            throw new AuditException("result.json, output", "its hash is not that of the parts that were joined");
        }
    }

    private Optional<RequestPlan> plan() {
        return RunHistory.calls(runs, "PrepareRequest")
                .flatMap(call -> call.answer(RequestPlan.class).stream())
                .findFirst();
    }

    private Optional<Answer> signed(ActivityCall call) {
        HostName host = bundle.hosts().keySet().stream()
                .filter(name -> name.queue().equals(call.queue()))
                .findFirst()
                .orElseThrow(() ->
                        new AuditException(call.place(), "the task went to a host that the request never admitted"));
        PublicIdentity keys = requireNonNull(bundle.hosts().get(host));
        var task = call.argument(0, HostActivities.PredictTask.class);
        try {
            return call.answer(SignedResult.class)
                    .map(signed ->
                            new Answer(host, task.part().index(), signed.verify(keys, task.request(), task.part())));
        } catch (RuntimeException e) {
            // As in the workflow: however a host's answer fails, it must not fail the audit.
            return Optional.empty();
        }
    }
}
