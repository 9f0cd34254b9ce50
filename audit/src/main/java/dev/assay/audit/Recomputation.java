package dev.assay.audit;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.assay.audit.text.FileErrors;
import dev.assay.compute.aggregation.Merger;
import dev.assay.compute.aggregation.Update;
import dev.assay.compute.model.Calibrator;
import dev.assay.compute.model.CheckedRecipe;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.KeptStates;
import dev.assay.compute.model.ModelFolders;
import dev.assay.compute.model.Rows;
import dev.assay.compute.model.SegmentRunner;
import dev.assay.compute.model.Upload;
import dev.assay.compute.scoring.HeldOut;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.Packer;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.Tensors;
import dev.assay.store.DirectoryStore;
import dev.assay.store.Vault;
import dev.assay.tensor.MatchedWeights;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.WeightsSpec;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.TaskId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Trains an audited job again in this process, with no host, and compares every round's weights with the result's. */
public final class Recomputation {
    private static final String GIVEN_WEIGHTS = "start.safetensors";

    private final JobStatus result;
    private final JobSpec job;
    private final Evidence evidence;
    private final Plan plan;
    private final Sha256 profile;
    private final Engines installed;
    private final Consumer<String> progress;

    /** The listener gets a line for each round that has come out the same. */
    public Recomputation(Bundle bundle, Engines engines, Consumer<String> progress) {
        List<RunHistory> runs = RunHistory.all(bundle.histories());
        this.result = bundle.status();
        this.installed = engines;
        this.progress = progress;
        JobStatus.Verification verification = result.verification();
        if (verification == null) {
            throw new CannotRecomputeException("the job ended before it trained, so there is nothing to recompute.");
        }
        this.profile = verification.profile();
        this.job = RunHistory.job(runs).with(verification.settings());
        if (job.isResident()) {
            throw new CannotRecomputeException(
                    "the job's rows stay on its sites, so it cannot be recomputed. Leave --recompute out.");
        }
        this.evidence = new Evidence(bundle, runs);
        this.plan = evidence.plan().orElseThrow();
    }

    /** Trains on the packed data, which takes the owner's key. */
    public void fromStore(Vault owner) {
        train(
                installed.with(ModelFolders.ofOwner(owner)),
                owner,
                plan.dataset(),
                (model, given) -> Safetensors.decode(owner.read(plan.initial().sealed(), Purpose.WEIGHTS)));
    }

    /** Trains on the data's files, and any given weights beside them. Packing is the same on every machine, so this takes no key. */
    public void fromFiles(Path data) throws IOException {
        if (!installed.folders().has(job.model())) {
            throw new CannotRecomputeException(
                    "a bundle does not hold the model's code or base, and this machine has not the ones that the job used. Name its job file with --job FILE.");
        }
        Path scratch = Files.createTempDirectory("assay-audit");
        try (Dataset dataset = DatasetReader.read(data, job.data(), scratch)) {
            Vault vault = new Vault(new DirectoryStore(scratch.resolve("store")), Identity.generate());
            train(
                    installed,
                    vault,
                    Packer.pack(dataset, job.shards(), job.data().partition(), vault),
                    (model, given) -> beside(data, model, given));
        } finally {
            MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private Tensors beside(Path data, Model model, WeightsSpec given) {
        // A bundle is another's word, so the path in it is not followed.
        Path file = data.toAbsolutePath().normalize().resolveSibling(GIVEN_WEIGHTS);
        String shown = Text.harmless(file.toString());
        if (!Files.isRegularFile(file)) {
            throw new CannotRecomputeException(
                    "the job started from given weights. Copy them to " + shown + ", beside the data.");
        }
        try {
            return MatchedWeights.into(model, job.training().seed(), Safetensors.read(file), given.fresh())
                    .weights();
        } catch (IOException e) {
            throw new CannotRecomputeException("cannot read " + FileErrors.describe(e));
        } catch (IllegalArgumentException e) {
            throw new CannotRecomputeException(shown + ": " + e.getMessage());
        }
    }

    private void train(
            Engines engines, Vault vault, Sealed dataset, BiFunction<Model, WeightsSpec, Tensors> givenWeights) {
        try {
            engines.provision(job.executor(), job.model(), progress);
        } catch (IllegalStateException e) {
            throw new CannotRecomputeException(String.valueOf(e.getMessage()));
        }
        Manifest manifest = Manifest.open(vault, dataset);
        Recipe recipe = CheckedRecipe.of(job, manifest.schema(), manifest.shardRows(), engines)
                .recipe();
        if (!manifest.shardRows().equals(plan.shardRows()) || !Trees.of(recipe).equals(Trees.of(plan.recipe()))) {
            throw new AuditException(
                    "the data", "it has not the rows, inputs and classes that the job was planned for");
        }
        if (!new Calibrator(engines).calibrate(recipe).profile().equals(profile)) {
            throw new CannotRecomputeException(
                    "this machine (" + engines.describe() + ") does not have the job's numeric profile, so it would get"
                            + " other bits. Use the job's --device, --threads and --numerics; its coordinator had "
                            + Text.harmless(plan.calibration().numerics()) + ".");
        }
        Terms terms = new Terms(result.key(), job, plan, profile, 0);
        ChunkCache chunks = new ChunkCache(vault);

        HeldOut heldOut = new HeldOut(chunks, manifest, recipe);
        try (Model model = engines.open(recipe)) {
            Tensors weights = job.weights() == null
                    ? model.initialWeights(job.training().seed())
                    : givenWeights.apply(model, job.weights());
            compare("the first weights", weights, plan.initial().sha256());
            Set<String> buffers = Set.copyOf(plan.model().buffers());
            Checkpoint state = Checkpoint.fresh(weights);
            Map<Integer, Tensors> starts = new HashMap<>();
            Map<Integer, Tensors> kept = new HashMap<>();
            List<List<TaskId>> included = evidence.included(result);
            for (RoundStatus round : result.rounds()) {
                starts.put(round.round(), weights);
                starts.remove(round.round() - job.sync().maxStaleness() - 1);
                List<Update> updates = new ArrayList<>();
                for (TaskId task : included.get(round.round() - 1)) {
                    Tensors from = requireNonNull(starts.get(task.round()));
                    Update update = new Update(
                            trainShard(chunks, model, terms.work(task.round(), task.shard()), manifest, from, kept),
                            plan.shardRows().get(task.shard()));
                    updates.add(
                            task.round() == round.round()
                                    ? update
                                    : update.stale(from, weights, round.round() - task.round(), buffers));
                }
                state = Merger.merge(job.aggregate(), buffers, state, updates);
                weights = state.weights();
                compare("round " + round.round(), weights, round.weightsSha256());
                MetricsCheck.check(round, heldOut.evaluate(model, weights));
                if (round.round() == result.modelRound() && result.metrics() != null) {
                    MetricsCheck.check(
                            result.metrics(),
                            heldOut.measure(model, weights),
                            manifest.schema().targetScale());
                }
                progress.accept("round " + round.round() + "/" + result.round() + " gives the same bits");
            }
        }
    }

    private static Tensors trainShard(
            ChunkCache chunks,
            Model model,
            ShardRound work,
            Manifest manifest,
            Tensors start,
            Map<Integer, Tensors> kept) {
        List<SegmentRange> whole = List.of(work.whole());
        Rows rows = Rows.of(manifest.shards().get(work.shard()), chunks);
        Checkpoint end = new SegmentRunner(model, work, rows)
                .run(
                        whole,
                        List.of(KeptStates.resume(start, kept.getOrDefault(work.shard(), Tensors.EMPTY))),
                        (boundary, state) -> true)
                .end();
        if (work.keepsState()) {
            kept.put(work.shard(), end.optimizer());
        }
        return Upload.of(work, start, end.weights()).weights();
    }

    private static void compare(String place, Tensors weights, Sha256 stated) {
        Sha256 reached = Safetensors.sha256(weights);
        if (!reached.equals(stated)) {
            throw new AuditException(place, "training again gives " + reached + ", and not " + stated);
        }
    }
}
