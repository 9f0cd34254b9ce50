package dev.assay.activities.host;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.sun.management.OperatingSystemMXBean;
import dev.assay.compute.model.Engines;
import dev.assay.crypto.Identity;
import dev.assay.orchestration.activity.OfferActivities;
import dev.assay.orchestration.activity.PresenceActivities;
import dev.assay.workflow.host.Acceptance;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.host.Offer;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Text;
import io.temporal.activity.Activity;
import io.temporal.client.ActivityWorkerShutdownException;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A host's dealings outside any task: it answers offers, and reports what it is doing. */
public final class AvailabilityTasks implements OfferActivities, PresenceActivities {
    private static final Logger LOG = LoggerFactory.getLogger(AvailabilityTasks.class);
    private static final long REPORT_MILLIS = 200;

    // Each heartbeat is a call for the owner's gateway, so one that says nothing new comes only so often.
    private static final Duration REPEAT = Duration.ofSeconds(4);
    private static final Duration REPEAT_IN_A_CROWD = Duration.ofSeconds(14);

    private final HostName name;
    private final Identity identity;
    private final Engines engines;
    private final Conditions terms;
    private final LeaseSlot slot;
    private final HostTasks tasks;

    /** The machine's, or its container's limit. */
    private final long memoryBytes =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();

    private volatile boolean present;
    private volatile Duration repeat = REPEAT;
    private final Cache<JobKey, Boolean> declined =
            CacheBuilder.newBuilder().maximumSize(100).build();

    public AvailabilityTasks(
            HostName name, Identity identity, Engines engines, Conditions terms, LeaseSlot slot, HostTasks tasks) {
        this.name = name;
        this.identity = identity;
        this.engines = engines;
        this.terms = terms;
        this.slot = slot;
        this.tasks = tasks;
    }

    @Override
    public Acceptance takeOffer(Offer offer) {
        boolean suits = engines.names().contains(offer.executor())
                && (offer.memoryBytes() == null || offer.memoryBytes() <= memoryBytes)
                && (offer.device() == null
                        || offer.device().equals(engines.numerics().deviceKind()));
        if (!suits || !meetsTerms(offer) || !slot.accept(offer.lease())) {
            throw routine(name + " declines the offer");
        }
        LOG.info(
                "Holding the slot for job {}", Text.harmless(offer.lease().job().id()));
        return Acceptance.sign(name, identity, offer.lease());
    }

    @Override
    public void keepLease(Renewal renewal) {
        slot.renew(renewal.lease());
    }

    @Override
    public void attend(HostStanding standing) {
        slot.setBanned(standing.ban() != null);
        if (standing.ban() != null) {
            LOG.warn("The owner has banned this host: {}", Text.harmless(standing.ban()));
        }
        Presence told = null;
        long toldNanos = 0;
        try {
            while (true) {
                Presence now = presence();
                if (!now.equals(told) || System.nanoTime() - toldNanos > repeat.toNanos()) {
                    Activity.getExecutionContext().heartbeat(now);
                    told = now;
                    toldNanos = System.nanoTime();
                    present = true;
                }
                Thread.sleep(now.state() == Presence.State.IDLE ? repeat.toMillis() / 4 : REPORT_MILLIS);
            }
        } catch (InterruptedException | ActivityWorkerShutdownException e) {
            // A failure shows the host as offline at once, where silence would take a timeout.
            throw routine(name + " has shut down");
        }
    }

    public void setCrowded(boolean crowded) {
        repeat = crowded ? REPEAT_IN_A_CROWD : REPEAT;
    }

    /** Whether the owner's side has heard from this host. */
    public boolean isPresent() {
        return present;
    }

    public Presence presence() {
        String job = slot.job().map(JobKey::id).map(Text::harmless).orElse(null);
        Optional<String> blocker = slot.blocker();
        TaskProgress progress = tasks.progress();
        Presence.State state = progress.state();
        if (blocker.isPresent()) {
            state = job == null ? Presence.State.BLOCKED : Presence.State.WAITING_FOR_SLOT;
        } else if (job == null && slot.isBanned()) {
            state = Presence.State.BANNED;
        }
        return new Presence(
                state,
                job,
                blocker.map(holder -> "held by " + holder).orElse(progress.detail()),
                engines.describe(),
                tasks.profile(),
                new Presence.Allowed(
                        List.copyOf(engines.names()),
                        engines.numerics().deviceKind(),
                        memoryBytes,
                        terms.largestModelBytes(),
                        terms.lowestPrice(),
                        terms.tokensOnly()));
    }

    private boolean meetsTerms(Offer offer) {
        Optional<String> objection = terms.objection(offer);
        JobKey job = offer.lease().job();
        if (objection.isPresent() && declined.asMap().put(job, true) == null) {
            LOG.info("Declining job {}: {}", Text.harmless(job.id()), objection.get());
        }
        return objection.isEmpty();
    }

    /** A refusal that is no fault, and so leaves no stack trace in a log. */
    public static ApplicationFailure routine(String message) {
        ApplicationFailure failure = ApplicationFailure.newBuilder()
                .setMessage(message)
                .setType("Unavailable")
                .setCategory(ApplicationErrorCategory.BENIGN)
                .build();
        failure.setStackTrace(new StackTraceElement[0]);
        return failure;
    }
}
