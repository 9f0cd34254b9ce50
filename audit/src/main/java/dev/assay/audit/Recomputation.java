package dev.assay.audit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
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
import dev.assay.compute.model.WeightChange;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.ModelInputs;
import dev.assay.dataset.Packer;
import dev.assay.dataset.RowProgress;
import dev.assay.dataset.reading.DataSources;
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
import dev.assay.workflow.blob.Weights;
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
import org.jspecify.annotations.Nullable;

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
                (model, given) -> stored(owner, plan.initial()));
    }

    /** What a job starts from: its weights with the outer optimizer's state, and each shard's own. */
    private record Start(Checkpoint model, Map<Integer, Tensors> kept) {
        Start(Tensors weights) {
            this(Checkpoint.fresh(weights), Map.of());
        }
    }

    private static Start stored(Vault owner, Weights first) {
        if (!KeptStates.areStored(owner, first)) {
            throw new CannotRecomputeException("'assay gc' has removed what the job started from.");
        }
        Sealed outer = first.outer();
        return new Start(
                new Checkpoint(
                        Safetensors.decode(owner.read(first.sealed(), Purpose.WEIGHTS)),
                        outer == null ? Tensors.EMPTY : Safetensors.decode(owner.read(outer, Purpose.OUTER_STATE))),
                Maps.transformValues(
                        KeptStates.open(owner, first.kept()).byShard(),
                        state -> Safetensors.decode(owner.read(state))));
    }

    /** Trains on the data's files, and any given weights beside them. Packing is the same on every machine, so this takes no key. */
    public void fromFiles(Path data) throws IOException {
        if (!installed.folders().has(job.model())) {
            throw new CannotRecomputeException(
                    "a bundle does not hold the model's code or base, and this machine has not the ones that the job used. Name its job file with --job FILE.");
        }
        if (plan.initial().outer() != null || plan.initial().kept() != null) {
            throw new CannotRecomputeException(
                    "the job went on from another's optimizer state, which only the owner's store has. Leave --data out.");
        }
        DataSources sources = sources(data);
        Path scratch = Files.createTempDirectory("assay-audit");
        try (Dataset dataset = DatasetReader.read(sources, job.data(), scratch, RowProgress.UNSEEN)) {
            Vault vault = new Vault(new DirectoryStore(scratch.resolve("store")), Identity.generate());
            train(
                    installed,
                    vault,
                    Packer.pack(dataset, job.shards(), job.data().partition(), vault),
                    (model, given) -> new Start(beside(data, model, given)));
        } finally {
            MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private DataSources sources(Path data) {
        ModelInputs kept = null;
        if (job.weights() != null && job.weights().keepEncoding() != null) {
            kept = ModelInputs.read(beside(data, ModelInputs.FILE, "the job kept a model's encoding"))
                    .orElseThrow(() ->
                            new CannotRecomputeException(ModelInputs.FILE + " beside the data is not one of Assay's."));
        }
        return new DataSources(
                data,
                split(data, job.data().validation(), "data.validation"),
                split(data, job.data().test(), "data.test"),
                kept);
    }

    private static @Nullable Path split(Path data, @Nullable String named, String key) {
        return named == null
                ? null
                : beside(data, named.replaceAll("/+$", "").replaceAll("(?s).*/|^\\.+|\\x00", ""), "the job has " + key);
    }

    /** A bundle is another's word, so no path in it is followed. */
    private static Path beside(Path data, String name, String why) {
        Path file = data.toAbsolutePath().normalize().resolveSibling(name);
        if (name.isEmpty() || !Files.exists(file)) {
            throw new CannotRecomputeException(
                    why + ". Copy that to " + Text.harmless(file.toString()) + ", beside the data.");
        }
        return file;
    }

    private Tensors beside(Path data, Model model, WeightsSpec given) {
        Path file = beside(data, GIVEN_WEIGHTS, "the job started from given weights");
        String shown = Text.harmless(file.toString());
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
            Engines engines, Vault vault, Sealed dataset, BiFunction<Model, WeightsSpec, Start> givenWeights) {
        try {
            engines.provision(job.executor(), job.model(), progress);
        } catch (IllegalStateException e) {
            throw new CannotRecomputeException(String.valueOf(e.getMessage()));
        }
        Manifest manifest = Manifest.open(vault, dataset);
        ChunkCache chunks = new ChunkCache(vault);
        Recipe recipe = CheckedRecipe.of(job, manifest.schema(), manifest.shardRows(), engines)
                .completed(job, manifest, chunks);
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

        try (Model model = engines.open(recipe)) {
            Start start = job.weights() == null
                    ? new Start(model.initialWeights(job.training().seed()))
                    : givenWeights.apply(model, job.weights());
            Tensors weights = start.model.weights();
            compare("the first weights", weights, plan.initial().sha256());
            Set<String> buffers = Set.copyOf(plan.model().buffers());
            var figures = new MetricsCheck(result, job.training().monitored(), model, manifest, recipe, chunks);
            if (terms.toBeat().equals(plan.initial())) {
                figures.checkStart(weights);
            }
            Checkpoint state = start.model;
            Map<Integer, Tensors> starts = new HashMap<>();
            Map<Integer, Tensors> kept = new HashMap<>(start.kept);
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
                weights = WeightChange.of(job.aggregate(), plan.model().buffers(), weights, state.weights())
                        .map(WeightChange::weights)
                        .orElse(state.weights());
                state = new Checkpoint(weights, state.optimizer());
                compare("round " + round.round(), weights, round.weightsSha256());
                figures.checkRound(round, weights);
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
