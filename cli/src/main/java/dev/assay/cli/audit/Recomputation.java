package dev.assay.cli.audit;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.assay.cli.terminal.CommandException;
import dev.assay.cli.terminal.Console;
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
import dev.assay.tensor.Safetensors;
import dev.assay.tensor.WeightedMean;
import dev.assay.training.Calibrator;
import dev.assay.training.Engines;
import dev.assay.training.Fit;
import dev.assay.training.Grant;
import dev.assay.training.SegmentRunner;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.round.Terms;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Trains an audited job again in this process, with no host, and compares every round's weights with the result's. */
public final class Recomputation {
    private final JobStatus result;
    private final JobSpec job;
    private final Plan plan;
    private final Sha256 profile;
    private final Engines engines;

    public Recomputation(Bundle bundle, Engines engines) {
        List<Run> runs = Run.all(bundle.histories());
        this.result = bundle.status();
        this.engines = engines;
        JobStatus.Verification verification = result.verification();
        if (verification == null) {
            throw CommandException.badInput("the job ended before it trained, so there is nothing to recompute.");
        }
        this.profile = verification.profile();
        this.job =
                JobParser.parse(Trees.ofPayloads(runs.get(0).start().getInput()).path(0));
        this.plan = new Evidence(bundle, runs).plan().orElseThrow();
    }

    /** Trains on the packed data, which takes the owner's key. */
    public void fromStore(Vault owner) {
        train(owner, plan.dataset());
    }

    /** Trains on the data's files. Packing is the same on every machine, so this takes no key. */
    public void fromFiles(Path data) throws IOException {
        Path scratch = Files.createTempDirectory("assay-audit");
        try (Dataset dataset = DatasetReader.read(data, job.data().label(), scratch)) {
            Vault vault = new Vault(new DirectoryStore(scratch.resolve("store")), Identity.generate());
            train(vault, Packer.pack(dataset, job.shards(), vault));
        } finally {
            MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private void train(Vault vault, Sealed dataset) {
        Manifest manifest = Manifest.open(vault, dataset);
        Recipe recipe =
                Fit.of(job, manifest.schema(), manifest.shardRows(), engines).recipe();
        if (!manifest.shardRows().equals(plan.shardRows()) || !Trees.of(recipe).equals(Trees.of(plan.recipe()))) {
            throw new AuditException(
                    "the data", "it has not the rows, inputs and classes that the job was planned for");
        }
        if (!new Calibrator(engines).calibrate(recipe).profile().equals(profile)) {
            throw CommandException.badInput(
                    "this machine (" + engines.describe() + ") does not have the job's numeric profile, so it would get"
                            + " other bits. Use the job's --device, --threads and --numerics; its coordinator had "
                            + Text.harmless(plan.calibration().numerics()) + ".");
        }
        Terms terms = new Terms(result.key(), job, plan, profile, 0);
        SegmentRunner runner = new SegmentRunner(vault, new ChunkCache(vault));
        try (Model model = engines.open(recipe)) {
            Tensors weights = model.initialWeights(job.training().seed());
            compare("the first weights", weights, plan.initial().sha256());
            for (RoundStatus round : result.rounds()) {
                WeightedMean mean = new WeightedMean(weights);
                for (int shard : terms.shards()) {
                    ShardRound work = terms.work(round.round(), shard);
                    List<SegmentRange> whole = List.of(work.whole());
                    Grant grant = Grant.of(work, whole, manifest, List.of());
                    Checkpoint end = runner.run(
                                    model,
                                    work,
                                    whole,
                                    List.of(Checkpoint.fresh(weights)),
                                    grant,
                                    (boundary, state) -> true)
                            .end();
                    mean.add(end.weights(), plan.shardRows().get(shard));
                }
                weights = mean.result();
                compare("round " + round.round(), weights, round.weightsSha256());
                Console.say("round " + round.round() + "/" + result.round() + " gives the same bits");
            }
        }
    }

    private static void compare(String place, Tensors weights, Sha256 stated) {
        Sha256 reached = Safetensors.sha256(weights);
        if (!reached.equals(stated)) {
            throw new AuditException(place, "training again gives " + reached + ", and not " + stated);
        }
    }
}
