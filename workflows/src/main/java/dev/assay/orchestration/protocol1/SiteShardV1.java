package dev.assay.orchestration.protocol1;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Commitment;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A site's own rows. No other host can train them or replay the work, so a round may have to do without. */
final class SiteShardV1 extends ShardV1 {
    private final HostName site;
    private @Nullable String leftOut;
    private boolean stopped;
    private long waitedMillis;

    SiteShardV1(PartsV1 parts, int round, int shard, Weights start) {
        super(parts, round, shard, start);
        this.site = parts.terms().plan().sites().get(shard).host();
    }

    @Override
    void train() {
        while (!isAccepted() && leftOut == null) {
            Optional<HeldHost> host = parts.pool().take(site);
            host.ifPresent(this::attempt);
            if (parts.journal().isConvicted(site)) {
                leftOut = site + " was convicted";
            } else if (!isAccepted() && leftOut == null) {
                awaitReturn();
            }
        }
    }

    @Override
    Optional<String> leftOut() {
        return Optional.ofNullable(leftOut);
    }

    @Override
    boolean isBack() {
        return stopped && parts.pool().holds(site);
    }

    @Override
    boolean isPromising() {
        return leftOut == null && parts.pool().holds(site);
    }

    private void attempt(HeldHost host) {
        wages = List.of(parts.tasks().hire(host, assignment, /* training= */ true));
        long started = Workflow.currentTimeMillis();
        enter(JobStatus.Stage.TRAINING, site);
        ReplyV1<Commitment> reply = parts.tasks().train(host, assignment);
        VerdictV1 verdict = new VerdictV1.Rejected();
        if (reply instanceof ReplyV1.Answer<Commitment> answer) {
            verdict = parts.verification().unreplayed(new SubmissionV1(host, work(), start, answer.value(), started));
        } else if (reply instanceof ReplyV1.Loss<Commitment> loss && loss.claimsFault()) {
            verdict = new VerdictV1.FaultClaimed(site, loss.reason());
        } else {
            parts.pool().lost(site, host.lease(), work().place(), (ReplyV1.Loss<?>) reply);
        }
        settle(verdict);
        if (verdict instanceof VerdictV1.FaultClaimed claim) {
            leftOut = site + " failed: " + claim.fault();
            parts.journal()
                    .note(site + " is left out of round " + work().round() + ": " + Text.harmless(claim.fault()));
        }
    }

    /** A site that was once waited for in vain holds up no further round until it has delivered again. */
    private void awaitReturn() {
        HostPoolV1 pool = parts.pool();
        long since = Workflow.currentTimeMillis();
        long left = parts.terms().job().timeouts().siteMillis() - waitedMillis;
        if (!pool.isAbsent(site)) {
            if (left > 0 && Workflow.await(Duration.ofMillis(left), () -> pool.holds(site))) {
                waitedMillis += Workflow.currentTimeMillis() - since;
                return;
            }
            if (Stubs.owner(site.value()).hadOutage(since)) {
                waitedMillis = 0;
                return;
            }
            pool.markAbsent(site);
            parts.journal()
                    .note(
                            site
                                    + " has delivered nothing within timeouts.site, so the job goes on without it until it is back");
        }
        stopped = true;
        leftOut = site + " has stopped";
    }
}
