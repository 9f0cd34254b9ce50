package dev.assay.activities.owner;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.activities.registry.HostDirectory;
import dev.assay.activities.registry.JobDirectory;
import dev.assay.compute.model.Calibrator;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.Grant;
import dev.assay.compute.model.ModelFolders;
import dev.assay.compute.owner.Aggregator;
import dev.assay.compute.owner.CachedVault;
import dev.assay.compute.owner.JobPlanner;
import dev.assay.compute.owner.Measurer;
import dev.assay.compute.owner.RefereeReplay;
import dev.assay.compute.owner.UploadInspector;
import dev.assay.crypto.CryptoException;
import dev.assay.crypto.DataKey;
import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.dataset.ChunkCache;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.activity.OwnerActivities.Admission;
import dev.assay.orchestration.activity.OwnerActivities.SiteSearch;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.store.BadBlobException;
import dev.assay.store.BlobStore;
import dev.assay.store.UntrustedBlob;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.owner.Claim;
import dev.assay.workflow.owner.Contribution;
import dev.assay.workflow.owner.Inspection;
import dev.assay.workflow.owner.Measurement;
import dev.assay.workflow.owner.Merging;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.owner.RoundRecord;
import dev.assay.workflow.owner.Ruling;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Monitor;
import dev.assay.workflow.status.ModelScore;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.SegmentSizes;
import dev.assay.workflow.verification.Sketches;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.Coding;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.TaskId;
import io.temporal.client.WorkflowClient;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The owner's activities. Each heartbeats while it runs, and hands the work itself to the class that is about it. */
public final class OwnerTasks implements OwnerActivities {
    private final PublicIdentity owner;
    private final BlobStore store;
    private final Vault vault;
    private final HostDirectory hosts;
    private final JobDirectory jobs;
    private final OwnerTaskRunner runner;
    private final CachedVault cached;
    private final JobPlanner planner;
    private final UploadInspector inspector;
    private final RefereeReplay referee;
    private final Aggregator aggregator;
    private final Measurer measurer;

    public OwnerTasks(
            Identity owner,
            BlobStore store,
            Engines installed,
            WorkflowClient client,
            Outages outages,
            LinkMeter meter) {
        this.owner = owner.publicIdentity();
        this.store = meter.around(store);
        this.vault = new Vault(this.store, owner);
        this.hosts = new HostDirectory(client, vault);
        this.jobs = new JobDirectory(client, vault);
        this.runner = new OwnerTaskRunner(store, outages, meter);

        this.cached = new CachedVault(vault);
        Engines engines = installed.with(ModelFolders.ofOwner(vault));
        Calibrator calibrator = new Calibrator(engines);
        this.planner = new JobPlanner(owner.publicIdentity(), vault, cached, engines, calibrator);
        this.inspector = new UploadInspector(owner, vault, cached);
        this.referee = new RefereeReplay(owner, vault, cached, engines, calibrator);
        ChunkCache chunks = new ChunkCache(vault);
        this.aggregator = new Aggregator(vault, cached, engines, chunks);
        this.measurer = new Measurer(cached, engines, chunks);
    }

    @Override
    public JobSpec readJob(@Nullable JsonNode input) {
        return JobParser.parse(input);
    }

    @Override
    public Plan prepare(JobSpec job) {
        return runner.run(() -> planner.prepare(job));
    }

    @Override
    public Sites findSites(SiteSearch search) {
        return runner.run(() -> new Sites(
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
        return runner.run(() -> planner.prepareSites(
                job, surveys.stream().collect(Collectors.toMap(SiteSurvey::host, SiteSurvey::survey))));
    }

    @Override
    public Admission admit(HostIdentity host) {
        return runner.run(() -> admission(host));
    }

    @Override
    public Granted grant(PublicIdentity host, Assignment assignment) {
        return runner.run(() -> {
            Grant grant = Grant.of(assignment, cached.manifest(assignment.dataset()), vault);
            Sealed sealed = vault.seal(Json.bytes(grant), host, Purpose.GRANT);
            return new Granted(
                    sealed,
                    sealed.blob().size()
                            + grant.bytes()
                            + PackedFolder.bytesIn(
                                    assignment.work().recipe().model().definition()));
        });
    }

    @Override
    public Sealed grantFiles(PublicIdentity host, Map<String, Object> definition) {
        return runner.run(() -> vault.seal(Json.bytes(Grant.ofFiles(definition, vault)), host, Purpose.GRANT));
    }

    @Override
    public Inspection.Finding checkEncoding(
            Sealed endWeights, Boundary trained, Boundary encoded, ShardRound work, Weights start) {
        return runner.readFromHost(
                () -> inspector.checkEncoding(endWeights, trained, encoded, work, start),
                () -> Inspection.Finding.MISSING);
    }

    @Override
    public Inspection inspect(Commitment commitment, Weights start, @Nullable Coding coding) {
        return runner.readFromHost(
                () -> inspector.inspect(commitment, start, coding), () -> inspector.missing(commitment));
    }

    @Override
    public @Nullable SegmentSizes measureSegments(
            Sketches sketches, ShardRound work, Weights start, Sealed end, @Nullable Sealed state) {
        Optional<SegmentSizes> sizes = runner.readFromHost(
                () -> Optional.ofNullable(inspector.measureSegments(sketches, work, start, end, state)),
                Optional::empty);
        return sizes.orElse(null);
    }

    @Override
    public boolean checkOpening(List<Sealed> checkpoints, List<Boundary> boundaries, Weights start) {
        return runner.readFromHost(() -> inspector.checkOpening(checkpoints, boundaries, start), () -> false);
    }

    @Override
    public Ruling referee(TaskId task, Assignment assignment, List<Boundary> claims) {
        Supplier<Ruling> ruling = () -> referee.rule(task, assignment, claims);
        return runner.compute(
                assignment.opened().isEmpty()
                        ? ruling
                        : () -> UntrustedBlob.read(
                                store, ruling, () -> new Ruling(null, "the store cannot read an opened checkpoint")));
    }

    @Override
    public void callOffReferee(TaskId task) {
        referee.callOff(task);
    }

    @Override
    public Aggregation aggregate(
            Sealed dataset, Recipe recipe, Weights start, List<Contribution> updates, Merging merging) {
        Aggregation outcome = runner.compute(() -> aggregator.aggregate(dataset, recipe, start, updates, merging));
        return store.direct().isPresent() ? outcome.withOwnerBytes(runner.takeBytes()) : outcome;
    }

    @Override
    public void free(List<BlobRef> blobs) {
        runner.run(() -> {
            store.free(blobs);
            return true;
        });
    }

    @Override
    public void freeOpened(List<Sealed> checkpoints) {
        free(runner.run(() -> checkpoints.stream()
                .filter(named -> UntrustedBlob.read(store, () -> vault.isFor(named, Purpose.CHECKPOINT), () -> false))
                .map(Sealed::blob)
                .toList()));
    }

    @Override
    public Measurement measure(Sealed dataset, Recipe recipe, Weights weights) {
        return runner.compute(() -> measurer.measure(dataset, recipe, weights));
    }

    @Override
    public @Nullable ModelScore scoreStart(Sealed dataset, Recipe recipe, Weights weights, Monitor monitor) {
        return runner.compute(() -> measurer.score(dataset, recipe, weights, monitor))
                .orElse(null);
    }

    @Override
    public void ban(JobKey job, Conviction conviction) {
        hosts.ban(
                conviction.host(),
                "convicted in job " + job.id() + ", round " + conviction.round() + ": " + conviction.reason());
        runner.run(() -> {
            jobs.announceBan(conviction.host(), job);
            return true;
        });
    }

    @Override
    public boolean hadOutage(long sinceEpochMillis) {
        return runner.hadOutage(sinceEpochMillis);
    }

    @Override
    public Sealed storeRounds(List<RoundRecord> rounds) {
        return runner.run(() -> vault.storeRecord(rounds));
    }

    @Override
    public List<RoundRecord> loadRounds(Sealed page) {
        return runner.run(() -> {
            try {
                return List.of(vault.loadRecord(page, RoundRecord[].class));
            } catch (BadBlobException e) {
                throw FailureType.JOB_FAULT.failure(
                        "the store has lost the record of earlier rounds, so they cannot be checked again: "
                                + e.getMessage());
            }
        });
    }

    @Override
    public List<Claim> loadClaims(Sealed claims, int round) {
        return runner.run(() -> cached.claims(claims).stream()
                .filter(claim -> claim.round() == round)
                .toList());
    }

    private Admission admission(HostIdentity host) {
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
                true, standing.get().enrolment().trusted(), ban == null ? null : "it is banned: " + Text.harmless(ban));
    }
}
