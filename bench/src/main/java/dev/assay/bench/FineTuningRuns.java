package dev.assay.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Verify;
import dev.assay.executor.pytorch.PinnedPython;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** LoRA on a real base, against a plain {@code peft} loop, and on a base that no heap could hold. */
final class FineTuningRuns {
    private static final String EXAMPLE = "examples/newton-lora";
    private static final int STEPS = 50;
    private static final int BATCH = 4;
    private static final int ROUNDS = 3;
    private static final String ONE_STEP = "training: {rounds: 1, stepsPerRound: 1}, hosts: {min: 2}";
    private static final String WHOLE_JOB =
            "training: {rounds: " + ROUNDS + ", stepsPerRound: " + STEPS + "}, hosts: {min: 2}";

    private FineTuningRuns() {}

    @CommandLine.Command(
            name = "lora",
            description = "Fine-tune distilgpt2 beside a plain peft loop: loss, speed and bytes.")
    static void lora(
            @Option(names = "--pairs", defaultValue = "2", description = "Default: 2.") int pairs,
            @Option(names = "--verification", description = "Measure only what verification costs.")
                    boolean onlyVerification)
            throws IOException, InterruptedException {
        String python = PinnedPython.install(System.err::println).toString();
        BenchCluster cluster = new BenchCluster().up(2, List.of("--python", python));
        Path rows = cluster.assay.root().resolve(EXAMPLE).resolve("opticks");
        Figures table = new Figures("Measure", "Assay", "Against", "Ratio");
        if (!onlyVerification) {
            oneHost(cluster, python, rows, pairs, table);
        }
        // Otherwise the first job that is timed would pay for each host's copy of the base.
        var unusedWarmUp = cluster.run(cluster.example(EXAMPLE, rows, ONE_STEP));

        Path sampled = cluster.pack(cluster.example(EXAMPLE, rows, WHOLE_JOB));
        Path unverified = cluster.example(EXAMPLE, rows, WHOLE_JOB + ", verify: {mode: none}");
        TimedJob run = null;
        for (int pair = 0; pair < pairs; pair++) {
            run = cluster.run(sampled, "--out", "out");
            TimedJob without = cluster.run(unverified, "--out", "out");
            Verify.verify(run.hash().equals(without.hash()), "verification changed the bits");
            compare(table, "Seconds, `sample` against `none`", run.seconds(), without.seconds(), 1);
            compare(table, "The same, of the rounds alone", run.total("seconds"), without.total("seconds"), 1);
            table.row("MB that each sampled round moved", moved(run.result()), "", "");
            table.row("`hiddenChange`", run.result().at("/verification/hiddenChange"), "", "");
        }
        if (onlyVerification) {
            return;
        }
        JsonNode result = requireNonNull(run).result();
        double loss = result.path("loss").asDouble();
        compare(
                table,
                "Held-out loss, against `peft` with our adapter",
                loss,
                plain(cluster, python, rows, "--adapter", cluster.assay.folder().resolve("out"))
                        .path("loss")
                        .asDouble(),
                5);
        JsonNode plain = plain(cluster, python, rows, "--steps", ROUNDS * STEPS, "--batch", 2 * BATCH);
        double start = plain.path("startLoss").asDouble();
        compare(
                table,
                "Fall in held-out loss, against the plain loop",
                start - loss,
                start - plain.path("loss").asDouble(),
                4);
    }

    /** A round is one epoch, so that both sides read the very same tokens. It also shows what a base's first use moves. */
    private static void oneHost(BenchCluster cluster, String python, Path rows, int pairs, Figures table)
            throws IOException, InterruptedException {
        Path epoch = Files.createDirectory(cluster.assay.folder().resolve("epoch"));
        Files.write(
                epoch.resolve("train.jsonl"),
                Files.readAllLines(rows.resolve("train.jsonl")).subList(0, STEPS * BATCH));
        Files.write(
                epoch.resolve("validation.jsonl"),
                Files.readAllLines(rows.resolve("validation.jsonl")).subList(0, 2));
        Path job = cluster.example(
                EXAMPLE,
                epoch,
                "training: {rounds: 1, stepsPerRound: " + STEPS
                        + "}, shards: 1, hosts: {only: [host-1]}, verify: {mode: none}");
        for (int pair = 0; pair < pairs; pair++) {
            TimedJob run = cluster.run(job);
            JsonNode plain = plain(cluster, python, epoch, "--steps", STEPS, "--batch", BATCH);
            compare(
                    table,
                    "Tokens a second on one host, over the whole round",
                    plain.path("tokensInEpoch").asDouble() / run.total("seconds"),
                    plain.path("tokensPerSecond").asDouble(),
                    1);
            table.row("MB that this job moved", moved(run.result()), "", "");
        }
    }

    /** As {@code speed}: the plain loop's time leaves out start-up, loading and scoring. */
    @CommandLine.Command(name = "lora-speed", description = "Time the whole LoRA job against a plain peft loop.")
    static void loraSpeed() throws IOException, InterruptedException {
        String python = PinnedPython.install(System.err::println).toString();
        BenchCluster cluster = new BenchCluster().up(2, List.of("--python", python));
        Path rows = cluster.assay.root().resolve(EXAMPLE).resolve("opticks");
        var unusedWarmUp = cluster.run(cluster.example(EXAMPLE, rows, ONE_STEP));
        compare(
                new Figures("Measure", "Assay", "Against", "Ratio"),
                "Seconds, the whole command against the plain loop",
                cluster.run(cluster.pack(cluster.example(EXAMPLE, rows, WHOLE_JOB)), "--out", "out")
                        .seconds(),
                plain(cluster, python, rows, "--steps", ROUNDS * STEPS, "--batch", 2 * BATCH)
                        .path("seconds")
                        .asDouble(),
                1);
    }

    @CommandLine.Command(
            name = "base",
            description = "One verified LoRA round on a base of over 4 GiB, in heaps of 1 GiB.")
    static void base() throws IOException, InterruptedException {
        String python = PinnedPython.install(System.err::println).toString();
        BenchCluster cluster = new BenchCluster();
        Path folder = cluster.assay.folder();
        cluster.assay.environment().put("ASSAY_JAVA_OPTIONS", "-Xmx1g");
        Command.Outcome made = Command.run(new ProcessBuilder(
                python,
                cluster.assay.root().resolve("bench/large_base.py").toString(),
                folder.resolve("large").toString()));
        Verify.verify(made.status() == 0, "%s", made.err());
        List<String> lines =
                Files.readAllLines(cluster.assay.root().resolve(EXAMPLE).resolve("opticks/train.jsonl"));
        Path rows = Files.write(folder.resolve("rows.jsonl"), lines.subList(0, 20));
        Path job = Files.writeString(folder.resolve("large.yaml"), """
                data: {path: %s}
                model: {executor: huggingface, base: large, lora: {targetModules: [q_proj, v_proj]}, maxLength: 8}
                training: {rounds: 1, stepsPerRound: 10, batchSize: 2}
                shards: 1
                hosts: {min: 2}
                """.formatted(rows.getFileName()));
        TimedJob run = cluster.up(2, List.of("--python", python)).run(job, "--out", "out");
        new Figures("The round", "The whole job", "MB moved", "Assurance")
                .row(
                        Figures.seconds(run.total("seconds")),
                        Figures.seconds(run.seconds()),
                        moved(run.result()),
                        run.result().at("/verification/assurance").asText());
    }

    private static JsonNode plain(BenchCluster cluster, String python, Path rows, Object... options)
            throws IOException, InterruptedException {
        Stream<Object> script = Stream.of(python, cluster.assay.root().resolve("bench/bare_peft.py"), rows);
        ProcessBuilder loop = new ProcessBuilder(
                Stream.concat(script, Stream.of(options)).map(Object::toString).toList());
        loop.environment().put("HF_HUB_DISABLE_TELEMETRY", "1");
        return Command.run(loop).json();
    }

    private static String moved(JsonNode result) {
        return result.path("rounds")
                .valueStream()
                .map(round -> Figures.figure(round.path("totalBytes").asDouble() / 1e6, 1))
                .collect(Collectors.joining(", "));
    }

    private static void compare(Figures table, String measure, double ours, double other, int decimals) {
        table.row(
                measure,
                Figures.figure(ours, decimals),
                Figures.figure(other, decimals),
                Figures.figure(ours / other, Math.max(2, decimals)));
    }
}
