package dev.assay.orchestration.inference;

import dev.assay.crypto.Sha256;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.RequestActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.ledger.Backing;
import dev.assay.orchestration.ledger.ChainBacking;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.HostCalls;
import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.chain.ChainPayroll;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.event.TaskPlace;
import dev.assay.workflow.inference.Part;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.PartTally;
import dev.assay.workflow.inference.PartWork;
import dev.assay.workflow.inference.RequestPlan;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.inference.Rewards;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.RequestSpec;
import dev.assay.workflow.status.Journal;
import io.temporal.activity.ActivityCancellationType;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Has hosts answer a request's parts, and the coordinator judge their answers, until every part is filled. */
final class RequestRun {
    private final JobKey key;
    private final RequestSpec request;
    private final RequestPlan plan;
    private final Journal journal;
    private final HostCalls calls;
    private final HeldHosts held;
    private final Backing backing;
    private final RequestHosts hosts;
    private final List<PartTally> tallies;
    private final List<RequestStatus.Liar> liars = new ArrayList<>();
    private final Set<Part> repeated = new HashSet<>();
    private boolean started;

    RequestRun(JobKey key, RequestSpec request, RequestPlan plan, Journal journal, @Nullable Chequebook onChain) {
        this.key = key;
        this.request = request;
        this.plan = plan;
        this.journal = journal;
        // A host that is outrun keeps its lease, so only a cancellation can stop its task.
        this.calls = new HostCalls(request.timeouts(), ActivityCancellationType.TRY_CANCEL);
        this.held = new HeldHosts(journal, request.timeouts());
        this.backing = onChain == null
                ? Backing.OWNERS_WORD
                : new ChainBacking(
                        key,
                        new ChainPayroll(
                                ChainPayroll.Saved.start(onChain), plan.terms(onChain, request), request::deposit),
                        () -> request.reward() / (2L * request.mostHosts()),
                        held,
                        request.timeouts(),
                        journal);
        this.hosts = new RequestHosts(key, request, plan, journal, held, backing, this::employ);
        this.tallies = plan.parts().stream()
                .map(part -> new PartTally(part, request.agree()))
                .toList();
    }

    Sha256 requestHash() {
        return plan.hash();
    }

    Backing backing() {
        return backing;
    }

    Map<HostName, Long> earned() {
        return Rewards.share(request.reward(), tallies);
    }

    List<PartTally> tallies() {
        return tallies;
    }

    List<RequestStatus.Liar> liars() {
        return List.copyOf(liars);
    }

    /** Returns false if the request expires first. */
    boolean findHosts() {
        return hosts.gather();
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
        hosts.releaseAll();
    }

    private boolean isFilled() {
        return tallies.stream().allMatch(PartTally::isFilled);
    }

    private Optional<PartTally> nextToJudge() {
        return tallies.stream()
                .filter(tally -> !tally.liars().isEmpty()
                        || Set.of(PartTally.Need.SPOT_CHECK, PartTally.Need.REFEREE)
                                .contains(tally.need(held.names())))
                .findFirst();
    }

    private void judge(PartTally tally) {
        RequestActivities coordinator = Stubs.requests(tally.part().place());
        var work = new PartWork(
                request.packed(),
                tally.part().index(),
                request.seed(),
                plan.calibration().profile());
        if (tally.need(held.names()) == PartTally.Need.SPOT_CHECK) {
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
        if (!tally.liars().isEmpty()) {
            requireRepeatable(coordinator, work, tally);
        }
        tally.liars().forEach(host -> convict(host, tally.part()));
    }

    /** Calibration tries only made-up rows, and a model that varies on the real ones makes honest hosts differ. */
    private void requireRepeatable(RequestActivities coordinator, PartWork work, PartTally tally) {
        if (repeated.add(tally.part())
                && !coordinator.repeatsPart(work, tally.result().sha256())) {
            throw FailureType.JOB_FAULT.failure(
                    "the model gives other bits each time that it is run on "
                            + tally.part().place()
                            + ", so no host's result can be verified. Keep no state between calls, and take all randomness from the seed.");
        }
    }

    private void convict(HostName host, Part part) {
        var conviction = new Event.LiarConvicted(host, part.index());
        var liar = new RequestStatus.Liar(host, part.index(), conviction.reason());
        liars.add(liar);
        journal.note(conviction);
        tallies.forEach(tally -> tally.strike(host));
        backing.convict(host);
        held.drop(host, "it was convicted: " + liar.reason());
        hosts.bar(host, Objection.of(Objection.Cause.CONVICTED));
        // A ban has to happen even if the request is cut short.
        Workflow.newDetachedCancellationScope(() -> Stubs.requests(host.value()).banLiar(key, liar))
                .run();
    }

    /** Gives a host one part after the other, for as long as the request holds it. */
    private void employ(HeldHost host) {
        while (true) {
            Workflow.await(() -> !held.holds(host) || (started && nextFor(host).isPresent()));
            if (!held.holds(host)) {
                return;
            }
            PartTally tally = nextFor(host).orElseThrow();
            if (!backing.trySetAside(host.name(), tally.part().rows())) {
                // A request takes no more deposits, so the coordinator stands in.
                hosts.bar(host.name(), Objection.of(Objection.Cause.OWNERS_TROUBLE));
                return;
            }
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
        List<Reply<PartResult>> replies = new ArrayList<>();
        Parallel.runUnless(() -> tally.isFilled() || !held.holds(host), () -> replies.add(predict(host, tally.part())));
        for (Reply<PartResult> reply : replies) {
            if (reply instanceof Reply.Lost<PartResult> task) {
                lost(host, tally, task.loss());
            } else if (reply instanceof Reply.Answer<PartResult> answer) {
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
            lost(host, tally, TaskLoss.of(TaskLoss.Cause.UPLOAD_MISSING));
        } else if (started && liars.stream().noneMatch(liar -> liar.host().equals(host.name()))) {
            tally.answer(host.name(), result);
        }
    }

    private void lost(HeldHost host, PartTally tally, TaskLoss loss) {
        hosts.lost(host.name(), host.lease(), TaskPlace.ofPart(tally.part().index()), loss);
    }

    private Reply<PartResult> predict(HeldHost host, Part part) {
        backing.handOver(host.name(), part.rows());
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
