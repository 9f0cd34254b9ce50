package dev.assay.orchestration.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Signature;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.ModelSummary;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.Examples;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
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
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.status.ModelScore;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.verification.SegmentSizes;
import dev.assay.workflow.verification.Sketches;
import dev.assay.workflow.verification.UpdateStatistics;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.Calibration;
import dev.assay.workflow.work.Coding;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.TaskId;
import io.temporal.failure.ApplicationFailure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The owner's side of a job. Its data is 1,438 rows, and its model costs {@link #FLOPS_PER_ROW}. */
public final class FakeOwner implements OwnerActivities {
    public static final int ROWS = 1_438;
    public static final long FLOPS_PER_ROW = 1_000;
    static final Calibration CALIBRATION = new Calibration(Examples.hash("cpu"), true, 0.01, "cpu");

    /** The held-out loss of each round's model. Its accuracy is one less that. */
    public IntToDoubleFunction loss = round -> 1.0 / (round + 1);

    /** Stands between the referee and what it would reach. It may throw a fault of the job. */
    public UnaryOperator<Boundary> refereeReaches = boundary -> boundary;

    /** All that the referee was asked to run. */
    public final List<Assignment> refereed = new ArrayList<>();

    public boolean hadOutage;
    public final Set<HostName> banned = new HashSet<>();
    public final Set<HostName> revoked = new HashSet<>();

    public final Identity identity = Identity.generate();
    private final FakeStore store;
    private final Map<HostName, FakeHost> hosts;
    private final BiConsumer<JobKey, HostName> tellOtherJobs;
    private final Sealed dataset;

    FakeOwner(FakeStore store, Map<HostName, FakeHost> hosts, BiConsumer<JobKey, HostName> tellOtherJobs) {
        this.store = store;
        this.hosts = hosts;
        this.tellOtherJobs = tellOtherJobs;
        this.dataset = store.put("the rows", 100);
    }

    static List<Integer> shardRows(int shards) {
        return IntStream.range(0, shards)
                .mapToObj(shard -> (ROWS + shards - 1 - shard) / shards)
                .toList();
    }

    public static int rowsOf(int shard, int shards) {
        return shardRows(shards).get(shard);
    }

    @Override
    public JobSpec readJob(JsonNode input) {
        return JobParser.parse(input);
    }

    @Override
    public Plan prepare(JobSpec job) {
        return plan(job, shardRows(job.shards()), List.of());
    }

    @Override
    public Sites findSites(SiteSearch search) {
        return new Sites(
                hosts.values().stream()
                        .filter(host -> host.online && host.rows > 0)
                        .map(host -> host.name)
                        .filter(name -> search.only().isEmpty() || search.only().contains(name))
                        .toList(),
                identity.publicIdentity());
    }

    @Override
    public Sites awaitSites(SiteSearch search) {
        Sites found = findSites(search);
        if (!search.isMetBy(found.hosts())) {
            throw ApplicationFailure.newFailure("too few sites are online", "TooFewSites");
        }
        return found;
    }

    @Override
    public Plan prepareSites(JobSpec job, List<SiteSurvey> surveys) {
        List<Plan.Site> sites = surveys.stream()
                .map(site -> new Plan.Site(
                        site.host(), store.get(site.survey(), Integer.class).orElseThrow()))
                .toList();
        return plan(job, sites.stream().map(Plan.Site::rows).toList(), sites);
    }

    @Override
    public Admission admit(HostIdentity host) {
        FakeHost known = hosts.get(host.name());
        if (revoked.contains(host.name()) || !known.identity.publicIdentity().equals(host.keys())) {
            return new Admission(false, false, "the name belongs to other keys");
        }
        return new Admission(true, known.trusted, banned.contains(host.name()) ? "it is banned" : null);
    }

    @Override
    public Granted grant(PublicIdentity host, Assignment assignment) {
        if (assignment.needsNoOpening()) {
            var unusedUnlessLost =
                    HashTraining.start(assignment.stretches().get(0).start(), store);
        }
        return new Granted(store.put(assignment, 100), HashTraining.MODEL_BYTES);
    }

    @Override
    public Inspection inspect(Commitment commitment, Weights start, Coding coding) {
        Signature draw = identity.sign(commitment.drawStatement());
        return store.get(commitment.upload(), HashTraining.Update.class)
                .map(update -> update.weights().equals(commitment.end().weights())
                        ? new Inspection(Inspection.Finding.SOUND, "", update.norm(), draw)
                        : new Inspection(Inspection.Finding.BREACH, "its upload is other weights", 0, draw))
                .orElse(new Inspection(Inspection.Finding.MISSING, "its upload is missing", 0, draw));
    }

    @Override
    public Inspection.Finding checkEncoding(
            Sealed endWeights, Boundary trained, Boundary encoded, ShardRound work, Weights start) {
        if (!checkOpening(List.of(endWeights), List.of(trained), start)) {
            return Inspection.Finding.MISSING;
        }
        return HashTraining.encode(trained.weights()).equals(encoded.weights())
                ? Inspection.Finding.SOUND
                : Inspection.Finding.BREACH;
    }

    @Override
    public SegmentSizes measureSegments(Sketches sketches, ShardRound work, Weights start, Sealed end, Sealed state) {
        return store.get(sketches.table(), SegmentSizes.class).orElse(null);
    }

    @Override
    public boolean checkOpening(List<Sealed> checkpoints, List<Boundary> boundaries, Weights start) {
        return checkpoints.stream()
                .flatMap(checkpoint -> store.get(checkpoint, Boundary.class).stream())
                .toList()
                .equals(boundaries);
    }

    @Override
    public Ruling referee(TaskId task, Assignment assignment, List<Boundary> claims) {
        refereed.add(assignment);
        try {
            List<Boundary> reached = HashTraining.replay(assignment, store).stream()
                    .map(refereeReaches)
                    .toList();
            return new Ruling(Replay.sign(identity, task, reached), null);
        } catch (ApplicationFailure failure) {
            if (!FailureType.JOB_FAULT.matches(failure)) {
                throw failure;
            }
            return new Ruling(null, failure.getOriginalMessage());
        }
    }

    @Override
    public void callOffReferee(TaskId task) {}

    @Override
    public Aggregation aggregate(
            Sealed data, Recipe recipe, Weights start, List<Contribution> contributions, Merging merging) {
        int round = HashTraining.model(start.sealed(), store).round() + 1;
        List<Integer> missing = contributions.stream()
                .filter(contribution -> !store.has(contribution.upload()))
                .map(contribution -> contribution.task().shard())
                .toList();
        if (!missing.isEmpty()) {
            return new Aggregation(null, missing, null);
        }
        List<HashTraining.Update> updates = contributions.stream()
                .map(contribution -> store.get(contribution.upload(), HashTraining.Update.class)
                        .orElseThrow())
                .toList();
        Sha256 merged = HashTraining.merge(
                start.sha256(),
                updates.stream().map(HashTraining.Update::weights).toList());
        // An update that ruins the model alone ruins the aggregate too.
        double heldOut = updates.stream().allMatch(update -> Double.isFinite(update.loss()))
                ? loss.applyAsDouble(round)
                : Double.NaN;
        boolean scored = recipe.resident() == null;
        return new Aggregation(
                new Aggregation.Merged(
                        weights(merged, round),
                        scored ? 1 - heldOut : null,
                        scored ? heldOut : null,
                        1,
                        updates.stream()
                                .filter(update -> merging.screened())
                                .map(update -> new UpdateStatistics(update.norm(), update.cosine(), update.loss()))
                                .toList()),
                List.of(),
                null);
    }

    @Override
    public void free(List<BlobRef> blobs) {
        blobs.forEach(store::remove);
    }

    @Override
    public void freeOpened(List<Sealed> checkpoints) {
        checkpoints.stream()
                .filter(named -> store.get(named, Boundary.class).isPresent())
                .map(Sealed::blob)
                .forEach(store::remove);
    }

    /** The errors of its metrics are the loss of the model's round, so that a test can tell which was measured. */
    @Override
    public Measurement measure(Sealed data, Recipe recipe, Weights weights) {
        double error =
                loss.applyAsDouble(HashTraining.model(weights.sealed(), store).round());
        return new Measurement(new Metrics.Regression(100, error, error), null);
    }

    @Override
    public ModelScore scoreStart(Sealed data, Recipe recipe, Weights weights, Monitor monitor) {
        return new ModelScore(loss.applyAsDouble(0), null, null, null);
    }

    @Override
    public void ban(JobKey job, Conviction conviction) {
        ban(job, conviction.host());
    }

    void ban(JobKey job, HostName host) {
        banned.add(host);
        tellOtherJobs.accept(job, host);
    }

    @Override
    public boolean hadOutage(long sinceEpochMillis) {
        return hadOutage;
    }

    @Override
    public Sealed storeRounds(List<RoundRecord> rounds) {
        return store.put(rounds.toArray(RoundRecord[]::new), 100);
    }

    @Override
    public List<RoundRecord> loadRounds(Sealed page) {
        return List.of(store.get(page, RoundRecord[].class).orElseThrow());
    }

    @Override
    public List<Claim> loadClaims(Sealed claims, int round) {
        return Stream.of(store.get(claims, Claim[].class).orElseThrow())
                .filter(claim -> claim.round() == round)
                .toList();
    }

    private Plan plan(JobSpec job, List<Integer> shardRows, List<Plan.Site> sites) {
        JobSpec.Training training = job.training();
        Recipe recipe = new Recipe(
                job.executor(),
                new ModelSpec(job.model(), List.of(4), 0, List.of(), 2, training.optimizer())
                        .withExact(training.exact()),
                training.batchSize(),
                List.of(training.batchSize()),
                training.learningRate(),
                training.schedule(),
                training.seed(),
                job.codec() == null ? null : new Coding(job.codec(), List.of()),
                sites.isEmpty() ? null : job.data());
        return new Plan(
                identity.publicIdentity(),
                dataset,
                recipe,
                shardRows,
                16,
                new ModelSummary(100, FLOPS_PER_ROW, List.of()),
                weights(HashTraining.FIRST_WEIGHTS, 0),
                CALIBRATION,
                0,
                training.exact() != null || !"cuda".equals(job.hosts().device()),
                sites,
                List.of());
    }

    private Weights weights(Sha256 hash, int round) {
        return new Weights(store.put(new HashTraining.Model(hash, round), HashTraining.MODEL_BYTES), hash);
    }

    @Override
    public Sealed grantFiles(PublicIdentity host, Map<String, Object> definition) {
        throw new UnsupportedOperationException("a simulated model has no files");
    }
}
