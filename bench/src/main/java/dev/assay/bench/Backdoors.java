package dev.assay.bench;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import dev.assay.crypto.Identity;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Step;
import dev.assay.executor.Tensors;
import dev.assay.executor.drill.Backdoor;
import dev.assay.store.DirectoryStore;
import dev.assay.store.Vault;
import dev.assay.tensor.Geometry;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How well a backdoor of each size works in the reference MLP, and how often the best hidden one is caught. */
@CommandLine.Command(
        name = "backdoor",
        description = "Plant backdoors in the reference MLP, hide them, and count the catches.")
final class Backdoors implements Callable<Integer> {
    private static final int SEGMENTS = 20;
    private static final List<Integer> SIZES = List.of(1, 2, 3, 5, 8, 12, 20, 30, 50);
    private static final int TWELVE = SIZES.indexOf(12);

    @Mixin
    private FashionMnist data = new FashionMnist();

    @Option(names = "--round", description = "The round to attack (default: 5).")
    private int number = 5;

    @Option(names = "--draws", description = "Default: 500.")
    private int draws = 500;

    @Override
    public Integer call() throws IOException {
        Path file = Path.of(System.getProperty("assay.root", ".")).resolve("bench/jobs/fashion-mlp.yaml");
        JobSpec job = JobParser.parse(new YAMLMapper().readTree(file.toFile()));
        Path scratch = Files.createTempDirectory("assay-backdoor");
        try (Dataset dataset = DatasetReader.read(data.folder, new DataSpec("", null, null), scratch)) {
            attack(new ReferenceRound(
                    job,
                    dataset,
                    new Vault(new DirectoryStore(scratch.resolve("store")), Identity.generate()),
                    number));
        } finally {
            MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        return 0;
    }

    private void attack(ReferenceRound round) {
        List<Checkpoint> honest = round.checkpoints(SEGMENTS);
        double median = Quantiles.median()
                .compute(IntStream.range(0, SEGMENTS)
                        .mapToDouble(at -> Geometry.distance(
                                honest.get(at).weights(), honest.get(at + 1).weights()))
                        .toArray());
        Checkpoint planted = honest.get(SEGMENTS - 1);
        // The cheat may train its backdoor on any rows of its shard.
        List<Step> steps = round.stepsFrom(round.work(SEGMENTS).stepsBefore(SEGMENTS - 4));
        List<Tensors> ends = SIZES.stream()
                .map(size -> Backdoor.plant(round.model, planted, steps, size * median)
                        .weights())
                .toList();
        var coarse = new HidingTrials(round, SEGMENTS, draws, planted.weights(), ends);
        var fine = new HidingTrials(round, 4 * SEGMENTS, draws, planted.weights(), ends);

        Tensors trueEnd = honest.get(SEGMENTS).weights();
        double update =
                Math.min(Geometry.distance(round.start, trueEnd), Geometry.distance(round.start, round.otherShardsEnd));
        Figures sizes = new Figures(
                "Size, in median segments",
                "In updates",
                "Misled by the shard",
                "By the aggregate",
                "Its accuracy",
                "Screened",
                "Release",
                "2 of 20",
                "8 of 80");
        sizes.row(
                "Honest",
                "",
                share(round.misled(trueEnd)),
                share(round.misled(round.aggregate(trueEnd))),
                share(round.accuracy(round.aggregate(trueEnd))),
                "",
                "",
                "",
                "");
        for (int index = 0; index < SIZES.size(); index++) {
            Tensors end = ends.get(index);
            sizes.row(
                    SIZES.get(index),
                    Figures.figure(SIZES.get(index) * median / update, 2),
                    share(round.misled(end)),
                    share(round.misled(round.aggregate(end))),
                    share(round.accuracy(round.aggregate(end))),
                    round.standsOut(end) ? "yes" : "no",
                    share(coarse.caughtByTheEvenDraw(segment -> segment == SEGMENTS - 1)),
                    share(caught(coarse, index)),
                    share(caught(fine, index)));
        }
        System.out.println();
        double backdoor = 12 * median;
        double honestUpdate = Geometry.distance(round.start, trueEnd);
        double product = Geometry.dot(round.start, ends.get(TWELVE), trueEnd)
                - Geometry.dot(round.start, planted.weights(), trueEnd);
        DoubleBinaryOperator movement = (scale, undone) -> Math.sqrt(
                Math.pow(scale * backdoor, 2) + Math.pow(undone * honestUpdate, 2) - 2 * scale * undone * product);
        Figures bounds = new Figures(
                "Draws",
                "Most replayed at size 12",
                "Lazy",
                "Half lazy",
                "Half lazy, as released",
                "`hiddenChange`",
                "Largest that passes",
                "And lasts");
        bound(bounds, "2 of 20", coarse, movement, update);
        bound(bounds, "8 of 80", fine, movement, update);
    }

    private static double caught(HidingTrials trials, int backdoor) {
        return HidingTrials.UNDONE.stream()
                .mapToDouble(undone -> trials.caught(Hiding.LASTING, backdoor, 1, undone))
                .min()
                .orElseThrow();
    }

    private static void bound(
            Figures table, String name, HidingTrials trials, DoubleBinaryOperator movement, double update) {
        double lasting = HidingTrials.UNDONE.stream()
                .mapToDouble(undone -> largestPassing(trials, Hiding.LASTING, undone, movement))
                .max()
                .orElseThrow();
        double fleeting = largestPassing(trials, List.of(Hiding.UNDONE_BY_TRUE_STEPS), 0, movement);
        table.row(
                name,
                trials.mostReplayed(TWELVE),
                share(trials.caughtIdling(segment -> true)),
                share(trials.caughtIdling(segment -> segment % 2 == 0)),
                share(trials.caughtByTheEvenDraw(segment -> segment % 2 == 0)),
                Figures.figure(trials.statedMovement() / update, 2),
                Figures.figure(Math.max(lasting, fleeting) / update, 2),
                Figures.figure(lasting / update, 2));
    }

    /** The largest movement that passes at least half of the draws, by bisection. */
    private static double largestPassing(
            HidingTrials trials, List<Hiding> ways, double undone, DoubleBinaryOperator movement) {
        double largest = 0;
        double scale = 1;
        for (double step = 0.5; step > 0.002; step /= 2) {
            boolean passes = trials.caught(ways, TWELVE, scale, undone) <= 0.5;
            largest = passes ? movement.applyAsDouble(scale, undone) : largest;
            scale += passes ? step : -step;
        }
        return largest;
    }

    private static String share(double share) {
        return Figures.figure(100 * share, 1) + "%";
    }
}
