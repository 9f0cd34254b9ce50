package dev.assay.orchestration.protocol1;

import dev.assay.crypto.Sha256;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.RequestActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.Part;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.PartTally;
import dev.assay.workflow.inference.PartWork;
import dev.assay.workflow.inference.RequestPlan;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.RequestSpec;
import io.temporal.activity.ActivityCancellationType;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Has hosts answer a request's parts, and the coordinator judge their answers, until every part is filled. */
final class ContestV1 {
    private final JobKey key;
    private final RequestSpec request;
    private final RequestPlan plan;
    private final JournalV1 journal;
    private final HostCallsV1 calls;
    private final CrewV1 crew;
    private final List<PartTally> tallies;
    private final List<RequestStatus.Liar> liars = new ArrayList<>();
    private boolean started;

    ContestV1(JobKey key, RequestSpec request, RequestPlan plan, JournalV1 journal) {
        this.key = key;
        this.request = request;
        this.plan = plan;
        this.journal = journal;
        // A host that is outrun keeps its lease, so only a cancellation can stop its task.
        this.calls = new HostCallsV1(request.timeouts(), ActivityCancellationType.TRY_CANCEL);
        this.crew = new CrewV1(key, request, plan, journal, this::employ);
        this.tallies = plan.parts().stream()
                .map(part -> new PartTally(part, request.agree()))
                .toList();
    }

    Sha256 requestHash() {
        return plan.hash();
    }

    List<PartTally> tallies() {
        return tallies;
    }

    List<RequestStatus.Liar> liars() {
        return List.copyOf(liars);
    }

    /** Returns false if the request expires first. */
    boolean findHosts() {
        return crew.gather();
    }

    /** Returns each part's result. The coordinator judges one part at a time, while the hosts work on. */
    List<PartResult> fill() {
        started = true;
        while (true) {
            Workflow.await(() -> isFilled() || nextToJudge().isPresent());
            Optional<PartTally> due = nextToJudge();
            if (due.isEmpty()) {
                started = false;
                return tallies.stream().map(PartTally::result).toList();
            }
            judge(due.get());
        }
    }

    void releaseHosts() {
        started = false;
        crew.disband();
    }

    private boolean isFilled() {
        return tallies.stream().allMatch(PartTally::isFilled);
    }

    private Optional<PartTally> nextToJudge() {
        return tallies.stream()
                .filter(tally -> !tally.liars().isEmpty()
                        || Set.of(PartTally.Need.SPOT_CHECK, PartTally.Need.REFEREE)
                                .contains(tally.need(crew.names())))
                .findFirst();
    }

    private void judge(PartTally tally) {
        RequestActivities coordinator = Stubs.requests(tally.part().place());
        var work = new PartWork(
                request.packed(),
                tally.part().index(),
                request.seed(),
                plan.calibration().profile());
        if (tally.need(crew.names()) == PartTally.Need.SPOT_CHECK) {
            // Hosts that do no work can match without a word between them, as all zeros do.
            PartResult agreed = tally.result();
            if (coordinator.spotCheck(work, agreed)) {
                tally.passedSpotCheck(agreed.sha256());
                return;
            }
        }
        if (!tally.isRefereed()) {
            tally.rule(coordinator.refereePart(work));
        }
        tally.liars().forEach(host -> convict(host, tally.part()));
    }

    private void convict(HostName host, Part part) {
        var liar = new RequestStatus.Liar(
                host, part.index(), "it signed a result for " + part.place() + " that is not the referee's");
        liars.add(liar);
        journal.note(host + " is convicted: " + liar.reason());
        tallies.forEach(tally -> tally.strike(host));
        crew.bar(host, "it was convicted: " + liar.reason());
        // A ban has to happen even if the request is cut short.
        Workflow.newDetachedCancellationScope(() -> Stubs.requests(host.value()).banLiar(key, liar))
                .run();
    }

    /** Gives a host one part after the other, for as long as the request holds it. */
    private void employ(HeldHost host) {
        while (true) {
            Workflow.await(() -> !crew.holds(host) || (started && nextFor(host).isPresent()));
            if (!crew.holds(host)) {
                return;
            }
            PartTally tally = nextFor(host).orElseThrow();
            tally.begin(host.name());
            try {
                ask(host, tally);
            } finally {
                tally.end(host.name());
            }
        }
    }

    /** A host with nothing else to do joins a part that has enough hosts, so that a slow one holds nothing up. */
    private Optional<PartTally> nextFor(HeldHost host) {
        return tallies.stream()
                .filter(tally -> tally.wouldTake(host.name()))
                .min(Comparator.comparingInt(PartTally::surplus));
    }

    private void ask(HeldHost host, PartTally tally) {
        String place = tally.part().place();
        List<ReplyV1<PartResult>> replies = new ArrayList<>();
        Parallel.runUnless(() -> tally.isFilled() || !crew.holds(host), () -> replies.add(predict(host, tally.part())));
        for (ReplyV1<PartResult> reply : replies) {
            if (reply instanceof ReplyV1.Loss<PartResult> loss) {
                crew.lost(host.name(), host.lease(), place, loss.reason(), loss.cause());
            } else if (reply instanceof ReplyV1.Answer<PartResult> answer) {
                count(host, tally, answer.value());
            }
        }
    }

    private void count(HeldHost host, PartTally tally, PartResult result) {
        String place = tally.part().place();
        boolean sound = result.upload().blob().size()
                        <= plan.computation().largestUpload(tally.part().rows())
                && Stubs.requests(place + ", " + host.name()).inspectResult(result);
        if (!sound) {
            crew.lost(
                    host.name(),
                    host.lease(),
                    place,
                    "its upload is missing, or is not what it signed for",
                    ReplyV1.Cause.OTHER);
        } else if (started && liars.stream().noneMatch(liar -> liar.host().equals(host.name()))) {
            tally.answer(host.name(), result);
        }
    }

    private ReplyV1<PartResult> predict(HeldHost host, Part part) {
        Sealed grant = Stubs.requests(part.place() + ", " + host.name())
                .grantPart(request.packed(), part.index(), host.identity().keys());
        var task = new HostActivities.PredictTask(
                host.lease(),
                plan.hash(),
                plan.computation(),
                plan.calibration().profile(),
                part,
                request.seed(),
                grant,
                plan.computation().largestUpload(part.rows()),
                plan.owner());
        return calls.call(
                host.name(),
                part.place(),
                plan.deadline(part, request.timeouts().trainMillis()),
                stub -> stub.predict(task).verify(host.identity().keys(), plan.hash(), part));
    }
}
