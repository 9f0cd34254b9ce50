package dev.assay.orchestration.job;

import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.flow.HistoryBudget;
import dev.assay.orchestration.ledger.Backing;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.HostCalls;
import dev.assay.orchestration.pool.HostConduct;
import dev.assay.orchestration.pool.Provisioning;
import dev.assay.orchestration.pool.Recruiter;
import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.event.TaskPlace;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Offer;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.pool.Deadlines;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.waiting.HostNeeds;
import dev.assay.workflow.work.Calibration;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/** Which hosts a training job wants and takes. */
final class JobHosts implements Recruiter.Employer {
    private static final int SPARE_OFFERS = 2;

    private final JobKey key;
    private final JobSpec job;
    private final Plan plan;
    private final Journal journal;
    private final Payroll payroll;
    private final Backing backing;
    private final HeldHosts held;
    private final HostConduct conduct;
    private final ProfileRule profiles;
    private final ReceivedSignals inbox;

    JobHosts(
            JobKey key,
            JobSpec job,
            Plan plan,
            Journal journal,
            Payroll payroll,
            Backing backing,
            HeldHosts held,
            HostConduct conduct,
            ProfileRule profiles,
            ReceivedSignals inbox) {
        this.key = key;
        this.job = job;
        this.plan = plan;
        this.journal = journal;
        this.payroll = payroll;
        this.backing = backing;
        this.held = held;
        this.conduct = conduct;
        this.profiles = profiles;
        this.inbox = inbox;
    }

    @Override
    public Offer offer(int leaseNumber) {
        Lease lease = new Lease(key, leaseNumber, plan.initial().sealed().blob().size())
                .among(job.hosts().max());
        return new Offer(
                lease,
                job.executor(),
                job.hosts().device(),
                job.creditsPerTflop(),
                job.hosts().memoryBytes(),
                job.onChain() == null ? null : true);
    }

    HostNeeds needs() {
        Offer offer = offer(0);
        return new HostNeeds(
                key,
                offer.executor(),
                offer.device(),
                offer.lease().modelBytes(),
                offer.creditsPerTflop(),
                Objects.requireNonNullElse(offer.memoryBytes(), 0L),
                job.hosts().only(),
                job.onChain() != null);
    }

    @Override
    public boolean wantsOffer(int open, boolean named) {
        boolean isShort = profiles.isGathering()
                ? ProfileRule.largestGroup(held, job).size() < job.hosts().min()
                : held.size() == 0;
        return payroll.missing() == 0
                && (isShort || (!HistoryBudget.OFFERS.isSpent() && (named || open < SPARE_OFFERS)));
    }

    @Override
    public Duration longestPause() {
        return Duration.ofSeconds(8);
    }

    @Override
    public Optional<Objection> objection(HostName host) {
        if (journal.isConvicted(host)) {
            return Optional.of(Objection.of(Objection.Cause.CONVICTED));
        }
        if (inbox.wasBanned(host)) {
            return Optional.of(Objection.of(Objection.Cause.BANNED));
        }
        return conduct.of(host).isShutOut(Workflow.currentTimeMillis())
                ? Optional.of(Objection.of(Objection.Cause.SHUT_OUT))
                : Optional.empty();
    }

    @Override
    public void calibrate(HostIdentity host, Lease lease, boolean trusted) {
        HostName name = host.name();
        Workflow.sleep(conduct.of(name).pause());
        Reply<Optional<Objection>> reply = Provisioning.after(
                backing.enrol(host, lease, () -> payroll.promisedRows().getOrDefault(name, 0L)),
                () -> Provisioning.of(host, lease, job.executor(), job.model(), job.timeouts()));
        if (reply instanceof Reply.Answer<Optional<Objection>> answer) {
            answer.value()
                    .ifPresentOrElse(
                            objection -> held.refuse(name, lease, objection), () -> measure(host, lease, trusted));
        } else {
            conduct.lost(name, lease, TaskPlace.CALIBRATION, (Reply.Lost<?>) reply);
        }
    }

    private void measure(HostIdentity host, Lease lease, boolean trusted) {
        HostName name = host.name();
        var task = new HostActivities.CalibrateTask(lease, plan.recipe(), held.size() < job.estimators() ? true : null);
        Reply<Calibration> reply = new HostCalls(job.timeouts())
                .call(name, "calibration", Deadlines.calibration(plan), stub -> stub.calibrate(task));
        if (reply instanceof Reply.Answer<Calibration> answer) {
            objection(name)
                    .or(() -> wasteful(name))
                    .or(() -> profiles.objection(answer.value()))
                    .or(() -> outdated(answer.value()))
                    .ifPresentOrElse(
                            objection -> held.refuse(name, lease, objection),
                            () -> held.add(new HeldHost(host, lease, answer.value(), trusted)));
        } else {
            conduct.lost(name, lease, TaskPlace.CALIBRATION, (Reply.Lost<?>) reply);
        }
    }

    /** Only while the job has another host, since an outage makes honest ones lose tasks too. */
    private Optional<Objection> wasteful(HostName host) {
        return held.names().stream().anyMatch(other -> !other.equals(host)) && backing.hasWasted(host, payroll)
                ? Optional.of(Objection.of(Objection.Cause.WASTED_PAY))
                : Optional.empty();
    }

    private Optional<Objection> outdated(Calibration calibration) {
        boolean needsMore = job.verify().mode() == Verify.Mode.SAMPLE
                || job.training().optimizer().keepsState()
                || job.training().classWeights() != null
                || job.continues() != null;
        return needsMore && calibration.sketches() == null
                ? Optional.of(Objection.of(Objection.Cause.OUTDATED))
                : Optional.empty();
    }
}
