package dev.assay.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

/** What a job moves: over thin links, and over the owner's link with a store that hosts reach themselves. */
final class Links {
    private static final String THIN = "codec: int4, aggregate: {codec: int4}, verify: {mode: full, rate: 0.1}";
    private static final List<String> HOSTS = List.of("east", "west");

    private Links() {}

    @CommandLine.Command(
            name = "bytes",
            description = "Compare the reference MLP's bytes by default and with the settings for thin links.")
    static void bytes(@Mixin FashionMnist data) throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().up(2, List.of());
        // Each host then has both shards' rows, so no later job moves any.
        var unusedWarmUp = cluster.run(
                cluster.reference("mlp", data.folder, "hosts: {min: 2}, training: {rounds: 1}, verify: {mode: full}"));
        Figures table =
                new Figures("Settings", "Accuracy", "Bytes, rows aside", "Of the default's", "Shard-rounds replayed");
        double usual = 0;
        for (String settings : List.of(
                "",
                "codec: int4",
                "verify: {mode: full, rate: 0.1}",
                THIN,
                THIN.replace("int4", "int8"),
                THIN.replace("int4", "ternary"))) {
            TimedJob run = cluster.run(cluster.reference("mlp", data.folder, "hosts: {min: 2}, " + settings));
            double moved = run.total("totalBytes");
            usual = settings.isEmpty() ? moved : usual;
            table.row(
                    settings.isEmpty() ? "The default" : "`" + settings + "`",
                    Figures.percent(run.accuracy()),
                    Figures.megabytes(moved),
                    Figures.figure(moved / usual, 3),
                    run.result().at("/verification/coverage"));
        }
    }

    @CommandLine.Command(
            name = "owner",
            description = "Count the bytes on the owner's link with an S3 store and 16 shards.")
    static void owner(@Mixin FashionMnist data) throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster();
        var unusedServer = cluster.onS3();
        TimedJob run = cluster.up(2)
                .run(cluster.reference("mlp", data.folder, "shards: 16, hosts: {min: 2}, training: {rounds: 6}"));
        double model = run.result().at("/stored/weights/blob/size").asDouble();
        Figures table = new Figures("Round", "`totalBytes`", "`ownerBytes`", "The updates and one model", "Ratio");
        for (JsonNode round : run.result().path("rounds")) {
            double least = round.path("updateBytes").asDouble() + model;
            table.row(
                    round.path("round"),
                    Figures.megabytes(round.path("totalBytes").asDouble()),
                    Figures.megabytes(round.path("ownerBytes").asDouble()),
                    Figures.megabytes(least),
                    Figures.figure(round.path("ownerBytes").asDouble() / least, 3));
        }
        // A dispute or a late verifier has the referee read rows and checkpoints.
        run.result()
                .path("notes")
                .forEach(note -> System.out.println(note.path("text").asText()));
    }

    @CommandLine.Command(
            name = "thin",
            description = "Train the reference MLP over links of 20 Mbit/s and 80 ms, in network namespaces.")
    static int thin(@Mixin FashionMnist data) throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster();
        ScratchHome assay = cluster.assay;
        Network network = assay.isolate();
        List<String> gateway = List.of("--gateway", Network.OWNERS_ADDRESS + ":7243");
        cluster.up(2, gateway);
        Map<Path, String> clean = new LinkedHashMap<>();
        for (String settings : List.of("", THIN)) {
            Path job = cluster.reference("mlp", data.folder, "hosts: {min: 2}, " + settings);
            clean.put(job, cluster.run(job).hash());
        }
        cluster.up(0, gateway);
        for (String host : HOSTS) {
            network.addOnThinLink(host, assay.root(), 20, 80);
            ProcessBuilder program = assay.commandAnywhere(
                    "host", "--join", assay.run("invite", host).out().strip());
            program.environment().put("ASSAY_HOME", assay.folder().resolve(host).toString());
            Process running = network.on(host, program)
                    .redirectErrorStream(true)
                    .redirectOutput(assay.folder().resolve(host + ".log").toFile())
                    .start();
            assay.closeLater(() -> running.destroyForcibly().onExit().join());
        }
        Figures table = new Figures("Settings", "Estimate", "The rounds", "Estimate over outcome", "Moved", "Hash");
        boolean allClean = true;
        for (Map.Entry<Path, String> job : clean.entrySet()) {
            for (String host : HOSTS) {
                forgetRows(assay.folder().resolve(host));
            }
            TimedJob run = cluster.run(job.getKey());
            double estimate = run.result().at("/estimate/seconds").asDouble();
            allClean &= run.hash().equals(job.getValue());
            table.row(
                    run.result().at("/settings/codec").isMissingNode() ? "The default" : "For thin links",
                    Figures.seconds(estimate),
                    Figures.seconds(run.total("seconds")),
                    Figures.figure(estimate / run.total("seconds"), 2),
                    Figures.megabytes(run.total("totalBytes")),
                    run.hash().equals(job.getValue()) ? "clean" : "DIFFERENT");
        }
        return allClean ? 0 : 1;
    }

    /** The estimate is for hosts that have no rows yet. */
    private static void forgetRows(Path home) throws IOException {
        if (Files.isDirectory(home)) {
            try (Stream<Path> files = Files.find(
                    home,
                    Integer.MAX_VALUE,
                    (file, kind) -> kind.isRegularFile()
                            && file.getName(file.getNameCount() - 2).toString().equals("cache"))) {
                for (Path file : files.toList()) {
                    Files.delete(file);
                }
            }
        }
    }
}
