package dev.assay.compute.owner;

import static dev.assay.compute.JobFailedException.Kind.INVALID_JOB;
import static dev.assay.compute.JobFailedException.Kind.JOB_FAULT;

import com.google.common.collect.Sets;
import dev.assay.compute.model.Calibrator;
import dev.assay.compute.model.CheckedRecipe;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.KeptStates;
import dev.assay.compute.model.Upload;
import dev.assay.compute.scoring.HeldOut;
import dev.assay.crypto.CryptoException;
import dev.assay.crypto.PublicIdentity;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Manifest;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.Spelling;
import dev.assay.executor.Tensors;
import dev.assay.store.BadBlobException;
import dev.assay.store.StoreUnavailableException;
import dev.assay.store.Vault;
import dev.assay.store.folder.FolderListing;
import dev.assay.tensor.Buffers;
import dev.assay.tensor.MatchedWeights;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.CodecSpec;
import dev.assay.workflow.spec.Continues;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Monitor;
import dev.assay.workflow.spec.Verifies;
import dev.assay.workflow.spec.WeightsSpec;
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.work.Calibration;
import dev.assay.workflow.work.Coding;
import dev.assay.workflow.work.Recipe;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a job ready, or refuses it before any host has worked. */
public final class JobPlanner {
    private static final Logger LOG = LoggerFactory.getLogger(JobPlanner.class);
    private static final String PACK = "Start the job with the output of 'assay check JOB --json'.";

    private final PublicIdentity owner;
    private final Vault vault;
    private final CachedVault cached;
    private final Engines engines;
    private final Calibrator calibrator;

    public JobPlanner(PublicIdentity owner, Vault vault, CachedVault cached, Engines engines, Calibrator calibrator) {
        this.owner = owner;
        this.vault = vault;
        this.cached = cached;
        this.engines = engines;
        this.calibrator = calibrator;
    }

    public Plan prepare(JobSpec job) {
        return orRefuse(() -> planPacked(job));
    }

    public Plan prepareSites(JobSpec job, Map<HostName, Sealed> surveys) {
        return orRefuse(() -> {
            PlannedData pooled = PlannedData.atSites(job, surveys, vault);
            JobSpec placed =
                    job.atSites(pooled.sites().stream().map(Plan.Site::host).toList());
            placed.requireEnoughToAggregate();
            Continues earlier = job.continues();
            if (earlier != null
                    && !SiteFingerprint.of(pooled.sites(), pooled.manifest().schema())
                            .equals(earlier.sites())) {
                throw new InvalidJobException(
                        "data.resident",
                        "the sites or their rows are not those of the job that this one continues. Start a new one with model.weights: {job: ID}.");
            }
            return plan(placed, vault.seal(Json.bytes(pooled.manifest()), Purpose.DATASET), pooled);
        });
    }

    private static Plan orRefuse(Supplier<Plan> planning) {
        try {
            return planning.get();
        } catch (InvalidJobException | InvalidDataException e) {
            throw INVALID_JOB.because(e.getMessage());
        } catch (StoreUnavailableException e) {
            throw e;
        } catch (RuntimeException | OutOfMemoryError e) {
            // Only the store can be better on another try.
            throw JOB_FAULT.because("the model does not run: " + Text.passage(e.getMessage()));
        }
    }

    private Plan planPacked(JobSpec job) {
        Sealed dataset = job.data().packed();
        if (dataset == null) {
            throw new InvalidJobException("data.packed", "is missing, so the data has not been packed. " + PACK);
        }
        Manifest manifest = manifest(dataset);
        if (manifest.shards().size() != job.shards()) {
            throw new InvalidJobException(
                    "shards",
                    "is " + job.shards() + ", but the data was packed for "
                            + manifest.shards().size() + ". " + PACK);
        }
        if (!manifest.partition().equals(job.data().partition())) {
            throw new InvalidJobException("data.partition", "is not the one that the data was packed with. " + PACK);
        }
        return plan(job, dataset, PlannedData.packed(manifest));
    }

    private Plan plan(JobSpec job, Sealed dataset, PlannedData data) {
        requireFiles(job);
        CheckedRecipe checked = CheckedRecipe.of(job, data.manifest().schema(), data.shardRows(), engines);
        Recipe recipe = checked.completed(job, data.manifest(), ChunkCache.streaming(vault));
        Calibration calibration = calibrator.calibrate(recipe);
        String device = job.hosts().device();
        boolean refereed = device == null
                || recipe.model().exact() != null
                || device.equals(engines.numerics().deviceKind());
        if (refereed && data.replayed() && !calibration.repeatable()) {
            throw new InvalidJobException(
                    "model", "gives other bits each time that it is run, so no host's work on it could be verified.");
        }
        Verifies earlier = job.verifies();
        if (refereed && earlier != null && !earlier.profile().equals(calibration.profile())) {
            throw new InvalidJobException(
                    "verifies",
                    "the job was trained with the numeric profile "
                            + earlier.profile().abbreviated()
                            + ", and this coordinator (" + engines.describe() + ") has "
                            + calibration.profile().abbreviated()
                            + ". Verify it on the kind of machine that it ran on, with the same --device, --threads and --numerics.");
        }
        try (Model model = engines.open(recipe)) {
            Tensors seeded = model.initialWeights(job.training().seed());
            CodecSpec back = job.aggregate().codec();
            var encoded = new Plan.EncodedBytes(
                    Upload.bytes(recipe.coding(), seeded, "codec"),
                    Upload.bytes(
                            back == null
                                    ? null
                                    : new Coding(back, checked.model().buffers()),
                            seeded,
                            "aggregate.codec"));
            Weights initial =
                    job.weights() == null ? cached.store(Checkpoint.fresh(seeded)) : given(job.weights(), seeded);
            HeldOut heldOut = new HeldOut(new ChunkCache(vault), data.manifest(), recipe);
            requireFigure(job.training().monitored(), () -> heldOut.measure(model, cached.weights(initial)));
            return new Plan(
                    owner,
                    dataset,
                    recipe,
                    data.shardRows(),
                    data.rowBytes(),
                    checked.model(),
                    initial,
                    calibration,
                    heldOut.secondsPerRound(model, seeded, job.shards()),
                    refereed,
                    data.sites(),
                    data.notes(),
                    job.codec() == null && back == null ? null : encoded);
        }
    }

    private static void requireFigure(Monitor monitor, Supplier<Metrics> ofFirstWeights) {
        Set<String> names =
                monitor.takesMetrics() ? ofFirstWeights.get().figures().keySet() : Set.of(monitor.name());
        if (!names.contains(monitor.name())) {
            throw new InvalidJobException(
                    "training.monitor",
                    "the first weights have no finite figure '" + Text.harmless(monitor.name())
                            + "' on the held-out rows. "
                            + Text.harmless(
                                    Spelling.suggest(monitor.name(), Sets.union(Set.of(Monitor.LOSS.name()), names))));
        }
    }

    /** This machine may have the files while the store, from which hosts get them, has not. */
    private void requireFiles(JobSpec job) {
        for (PackedFolder folder : PackedFolder.in(job.model()).values()) {
            if (folder.listing() == null || !FolderListing.isWhole(folder.listing(), vault)) {
                throw new InvalidJobException(
                        "model." + PackedFolder.KEY,
                        "is not in this coordinator's store, or not under its key. " + PACK);
            }
        }
        engines.provision(job.executor(), job.model(), LOG::info);
    }

    /** The CLI has checked these, but the input may have been edited since. */
    private Weights given(WeightsSpec spec, Tensors seeded) {
        Weights packed = spec.packed();
        String place = WeightsSpec.PLACE + ".packed";
        if (packed == null) {
            throw new InvalidJobException(place, "is missing, so the weights have not been packed. " + PACK);
        }
        ByteBuffer bytes;
        try {
            bytes = vault.read(packed.sealed(), Purpose.WEIGHTS);
        } catch (BadBlobException | CryptoException e) {
            throw new InvalidJobException(
                    place,
                    "is not in this coordinator's store, or not under its key (" + e.getMessage() + "). " + PACK);
        }
        if (!KeptStates.areStored(vault, packed)) {
            throw new InvalidJobException(place, "the store has lost the optimizers' state that goes with it.");
        }
        if (!Buffers.sha256(List.of(bytes)).equals(packed.sha256())) {
            throw new InvalidJobException(place, "has not the hash that it states. " + PACK);
        }
        try {
            MatchedWeights.requireFit(Safetensors.decode(bytes), seeded);
        } catch (IllegalArgumentException e) {
            throw new InvalidJobException(WeightsSpec.PLACE, String.valueOf(e.getMessage()));
        }
        return packed;
    }

    private Manifest manifest(Sealed dataset) {
        try {
            return Manifest.open(vault, dataset);
        } catch (BadBlobException | CryptoException e) {
            throw new InvalidJobException(
                    "data.packed",
                    "was not packed with this coordinator's key and store (" + e.getMessage() + "). " + PACK);
        }
    }
}
