package dev.assay.owner;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.crypto.CryptoException;
import dev.assay.crypto.DataKey;
import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.registry.HostDirectory;
import dev.assay.registry.JobDirectory;
import dev.assay.store.BadBlobException;
import dev.assay.store.BlobStore;
import dev.assay.store.Records;
import dev.assay.store.StoreUnavailableException;
import dev.assay.store.Vault;
import dev.assay.training.Calibrator;
import dev.assay.training.Engines;
import dev.assay.training.Grant;
import dev.assay.training.Pulse;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.FailureType;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.owner.Inspection;
import dev.assay.workflow.owner.Measurement;
import dev.assay.workflow.owner.OwnerActivities;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.owner.RoundRecord;
import dev.assay.workflow.owner.Ruling;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.Coding;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.TaskId;
import io.temporal.activity.Activity;
import io.temporal.client.WorkflowClient;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The owner's activities. Each heartbeats while it runs, and hands the work itself to the class that is about it. */
public final class OwnerTasks implements OwnerActivities {
    private static final int ENGINE_TRIES = 5;

    private final Cache<String, Integer> engineFailures =
            CacheBuilder.newBuilder().maximumSize(1_000).build();
    private final PublicIdentity owner;
    private final BlobStore store;
    private final Vault vault;
    private final HostDirectory hosts;
    private final JobDirectory jobs;
    private final Outages outages;
    private final Holdings holdings;
    private final Preparation preparation;
    private final Inspector inspector;
    private final RefereeReplay referee;
    private final Aggregator aggregator;

    public OwnerTasks(Identity owner, BlobStore store, Engines engines, WorkflowClient client, Outages outages) {
        this.owner = owner.publicIdentity();
        this.store = store;
        this.vault = new Vault(store, owner);
        this.hosts = new HostDirectory(client);
        this.jobs = new JobDirectory(client, vault);
        this.outages = outages;
        this.holdings = new Holdings(vault);
        Calibrator calibrator = new Calibrator(engines);
        this.preparation = new Preparation(owner.publicIdentity(), vault, holdings, engines, calibrator);
        this.inspector = new Inspector(owner, vault, holdings);
        this.referee = new RefereeReplay(owner, vault, holdings, engines, calibrator);
        this.aggregator = new Aggregator(vault, holdings, engines);
    }

    @Override
    public Plan prepare(JobSpec job) {
        return run(() -> preparation.prepare(job));
    }

    @Override
    public Sites findSites(SiteSearch search) {
        return run(() -> new Sites(
                hosts.holders(search.dataset()).stream()
                        .filter(host -> search.only().isEmpty() || search.only().contains(host))
                        .filter(host -> hosts.contact(host).online())
                        .toList(),
                owner));
    }

    @Override
    public Sites awaitSites(SiteSearch search) {
        Sites found = findSites(search);
        if (!search.isMetBy(found.hosts())) {
            throw ApplicationFailure.newBuilder()
                    .setMessage("too few of the job's sites are online")
                    .setType("TooFewSites")
                    .setCategory(ApplicationErrorCategory.BENIGN)
                    .build();
        }
        return found;
    }

    @Override
    public Plan prepareSites(JobSpec job, List<SiteSurvey> surveys) {
        return run(() -> preparation.prepareSites(job, surveys));
    }

    @Override
    public Admission admit(HostIdentity host) {
        return run(() -> {
            Optional<HostStanding> standing =
                    hosts.standing(host.name()).filter(known -> known.identity().equals(host));
            if (standing.isEmpty() || standing.get().revoked()) {
                return new Admission(false, false, "its keys are not the ones on record under its name");
            }
            try {
                host.keys().wrap(DataKey.generate(), Purpose.GRANT);
            } catch (CryptoException e) {
                return new Admission(true, false, "nothing can be encrypted to its key");
            }
            String ban = standing.get().ban();
            return new Admission(
                    true,
                    standing.get().enrolment().trusted(),
                    ban == null ? null : "it is banned: " + Text.harmless(ban));
        });
    }

    @Override
    public Granted grant(PublicIdentity host, Assignment assignment) {
        return run(() -> {
            Grant grant = Grant.of(assignment, holdings.manifest(assignment.dataset()), vault);
            Sealed sealed = vault.seal(Json.bytes(grant), host, Purpose.GRANT);
            return new Granted(sealed, sealed.blob().size() + grant.chunkBytes() + grant.startBytes());
        });
    }

    @Override
    public Inspection.Finding checkEncoding(
            Sealed endWeights, Boundary trained, Boundary encoded, ShardRound work, Weights start) {
        return run(() -> readingFromHost(
                () -> inspector.checkEncoding(endWeights, trained, encoded, work, start),
                () -> Inspection.Finding.MISSING));
    }

    @Override
    public Inspection inspect(Commitment commitment, Weights start, @Nullable Coding coding) {
        return run(() -> readingFromHost(
                () -> inspector.inspect(commitment, start, coding), () -> inspector.missing(commitment)));
    }

    @Override
    public boolean checkOpening(List<Sealed> checkpoints, List<Boundary> boundaries, Weights start) {
        return run(() -> readingFromHost(() -> inspector.checkOpening(checkpoints, boundaries, start), () -> false));
    }

    @Override
    public Ruling referee(TaskId task, Assignment assignment, List<Boundary> claims) {
        return compute(() -> referee.rule(task, assignment, claims));
    }

    @Override
    public Aggregation aggregate(
            Sealed dataset, Recipe recipe, Weights start, List<Contribution> updates, Merging merging) {
        return compute(() -> aggregator.aggregate(dataset, recipe, start, updates, merging));
    }

    @Override
    public void free(List<BlobRef> blobs) {
        run(() -> {
            store.free(blobs);
            return true;
        });
    }

    @Override
    public Measurement measure(Sealed dataset, Recipe recipe, Weights weights) {
        return compute(() -> aggregator.measure(dataset, recipe, weights));
    }

    @Override
    public void ban(JobKey job, Conviction conviction) {
        hosts.ban(
                conviction.host(),
                "convicted in job " + job.id() + ", round " + conviction.round() + ": " + conviction.reason());
        run(() -> {
            jobs.announceBan(conviction.host(), job);
            return true;
        });
    }

    @Override
    public boolean hadOutage(long sinceEpochMillis) {
        return run(() -> {
            probeStore();
            return outages.since(sinceEpochMillis)
                    || Activity.getExecutionContext().getInfo().getAttempt() > 1;
        });
    }

    @Override
    public Sealed storeRounds(List<RoundRecord> rounds) {
        return run(() -> new Records(vault).store(rounds));
    }

    @Override
    public List<RoundRecord> loadRounds(Sealed page) {
        return run(() -> {
            try {
                return List.of(new Records(vault).load(page, RoundRecord[].class));
            } catch (BadBlobException e) {
                throw FailureType.JOB_FAULT.failure(
                        "the store has lost the record of earlier rounds, so they cannot be checked again: "
                                + e.getMessage());
            }
        });
    }

    /** A host can build a blob that the store never finishes reading. If the store is well, that is the blob's fault. */
    private <T> T readingFromHost(Supplier<T> read, Supplier<T> unreadable) {
        try {
            return read.get();
        } catch (StoreUnavailableException first) {
            probeStore();
            try {
                return read.get();
            } catch (StoreUnavailableException second) {
                probeStore();
                return unreadable.get();
            }
        }
    }

    /** An engine's trouble, such as too little memory, is worth a few tries. More would stall the job in silence. */
    private <T> T compute(Supplier<T> work) {
        String activity = Activity.getExecutionContext().getInfo().getRunId()
                + Activity.getExecutionContext().getInfo().getActivityId();
        try {
            return run(work);
        } catch (IllegalStateException e) {
            if (e instanceof CancellationException
                    || engineFailures.asMap().merge(activity, 1, Integer::sum) < ENGINE_TRIES) {
                throw e;
            }
            throw FailureType.JOB_FAULT.failure(
                    "the coordinator cannot run the model: " + Text.passage(e.getMessage()));
        }
    }

    private void probeStore() {
        store.put(new byte[] {0});
    }

    private <T> T run(Supplier<T> work) {
        try {
            return Activity.getExecutionContext().getInfo().isLocal() ? work.get() : Pulse.during(pulse -> work.get());
        } catch (StoreUnavailableException e) {
            outages.note();
            throw e;
        }
    }
}
