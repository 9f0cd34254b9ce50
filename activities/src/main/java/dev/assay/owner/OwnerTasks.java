package dev.assay.owner;

import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.registry.HostDirectory;
import dev.assay.registry.JobDirectory;
import dev.assay.store.BadBlobException;
import dev.assay.store.BlobStore;
import dev.assay.store.Records;
import dev.assay.store.Vault;
import dev.assay.training.Calibrator;
import dev.assay.training.Engines;
import dev.assay.training.Grant;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.owner.Inspection;
import dev.assay.workflow.owner.Measurement;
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
import io.temporal.client.WorkflowClient;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The owner's activities. Each heartbeats while it runs, and hands the work itself to the class that is about it. */
public final class OwnerTasks implements OwnerActivities {
    private final PublicIdentity owner;
    private final BlobStore store;
    private final Vault vault;
    private final HostDirectory hosts;
    private final JobDirectory jobs;
    private final Supervisor supervisor;
    private final Vetting vetting;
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
        this.supervisor = new Supervisor(store, outages);
        this.vetting = new Vetting(hosts);
        this.holdings = new Holdings(vault);
        Calibrator calibrator = new Calibrator(engines);
        this.preparation = new Preparation(owner.publicIdentity(), vault, holdings, engines, calibrator);
        this.inspector = new Inspector(owner, vault, holdings);
        this.referee = new RefereeReplay(owner, vault, holdings, engines, calibrator);
        this.aggregator = new Aggregator(vault, holdings, engines);
    }

    @Override
    public Plan prepare(JobSpec job) {
        return supervisor.run(() -> preparation.prepare(job));
    }

    @Override
    public Sites findSites(SiteSearch search) {
        return supervisor.run(() -> new Sites(vetting.onlineSites(search), owner));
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
        return supervisor.run(() -> preparation.prepareSites(job, surveys));
    }

    @Override
    public Admission admit(HostIdentity host) {
        return supervisor.run(() -> vetting.admit(host));
    }

    @Override
    public Granted grant(PublicIdentity host, Assignment assignment) {
        return supervisor.run(() -> {
            Grant grant = Grant.of(assignment, holdings.manifest(assignment.dataset()), vault);
            Sealed sealed = vault.seal(Json.bytes(grant), host, Purpose.GRANT);
            return new Granted(sealed, sealed.blob().size() + grant.chunkBytes() + grant.startBytes());
        });
    }

    @Override
    public Inspection.Finding checkEncoding(
            Sealed endWeights, Boundary trained, Boundary encoded, ShardRound work, Weights start) {
        return supervisor.readFromHost(
                () -> inspector.checkEncoding(endWeights, trained, encoded, work, start),
                () -> Inspection.Finding.MISSING);
    }

    @Override
    public Inspection inspect(Commitment commitment, Weights start, @Nullable Coding coding) {
        return supervisor.readFromHost(
                () -> inspector.inspect(commitment, start, coding), () -> inspector.missing(commitment));
    }

    @Override
    public boolean checkOpening(List<Sealed> checkpoints, List<Boundary> boundaries, Weights start) {
        return supervisor.readFromHost(() -> inspector.checkOpening(checkpoints, boundaries, start), () -> false);
    }

    @Override
    public Ruling referee(TaskId task, Assignment assignment, List<Boundary> claims) {
        return supervisor.compute(() -> referee.rule(task, assignment, claims));
    }

    @Override
    public Aggregation aggregate(
            Sealed dataset, Recipe recipe, Weights start, List<Contribution> updates, Merging merging) {
        return supervisor.compute(() -> aggregator.aggregate(dataset, recipe, start, updates, merging));
    }

    @Override
    public void free(List<BlobRef> blobs) {
        supervisor.run(() -> {
            store.free(blobs);
            return true;
        });
    }

    @Override
    public Measurement measure(Sealed dataset, Recipe recipe, Weights weights) {
        return supervisor.compute(() -> aggregator.measure(dataset, recipe, weights));
    }

    @Override
    public void ban(JobKey job, Conviction conviction) {
        hosts.ban(
                conviction.host(),
                "convicted in job " + job.id() + ", round " + conviction.round() + ": " + conviction.reason());
        supervisor.run(() -> {
            jobs.announceBan(conviction.host(), job);
            return true;
        });
    }

    @Override
    public boolean hadOutage(long sinceEpochMillis) {
        return supervisor.hadOutage(sinceEpochMillis);
    }

    @Override
    public Sealed storeRounds(List<RoundRecord> rounds) {
        return supervisor.run(() -> new Records(vault).store(rounds));
    }

    @Override
    public List<RoundRecord> loadRounds(Sealed page) {
        return supervisor.run(() -> {
            try {
                return List.of(new Records(vault).load(page, RoundRecord[].class));
            } catch (BadBlobException e) {
                throw FailureType.JOB_FAULT.failure(
                        "the store has lost the record of earlier rounds, so they cannot be checked again: "
                                + e.getMessage());
            }
        });
    }
}
