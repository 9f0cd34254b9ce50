package dev.assay.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * Disturbs a local cluster at random while paid jobs run, and requires each job to end as an undisturbed one does, and
 * the ledger to add up. The seed fixes what is hit and when; what the victim is doing just then is up to the machine.
 */
@CommandLine.Command(
        name = "chaos",
        description = "Kill, pause and cut off random processes over a series of jobs, and compare hashes and credits.")
public final class Chaos implements Callable<Integer> {
    private static final long CREDITS = 1_000_000_000_000L;
    // Dropout, batch normalisation and Adam, so that every kind of state has to come through.
    private static final String JOB = """
        name: chaos
        data: {path: digits.csv, label: digit}
        model:
          layers: [{linear: 64}, batchNorm, relu, {dropout: 0.1}, {linear: 10}]
        training: {rounds: %d, epochsPerRound: 4, batchSize: 32, optimizer: {type: adam}}
        shards: %d
        timeouts: {heartbeat: 3s}
        pay: {creditsPerTflop: 1000000}
        """;
    private static final int SHARDS = 3;
    private static final List<String> VARIANTS = List.of("", "codec: int8\naggregate: {codec: int8}\n");

    @Option(names = "--seed", description = "Default: 1.")
    private long seed = 1;

    @Option(
            names = {"--faults", "--kills"},
            description = "At least so many (default: 300).")
    private int faults = 300;

    @Option(names = "--rounds", description = "Of each job (default: 15).")
    private int rounds = 15;

    @Option(names = "--shards", description = "Above 256, they train in groups (default: 3).")
    private int shards = SHARDS;

    @Option(names = "--s3", description = "On an S3 store, in place of Kubo.")
    private boolean s3;

    /** What a run came to. {@code wrong} describes each job or account that did not end as it should. */
    public record Report(
            Map<String, Integer> byRole,
            Map<Disturbances.Kind, Integer> byKind,
            int jobs,
            int reassignments,
            List<String> wrong) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster();
        Network network = Network.isPossible() ? cluster.assay.isolate() : null;
        if (network == null) {
            System.err.println("Without the right to make network namespaces, nothing is cut off.");
        }
        Report report = run(
                cluster,
                new Disturbances(cluster, new Random(seed), true, network, s3 ? cluster.onS3() : null),
                faults,
                VARIANTS.stream()
                        .map(variant -> JOB.formatted(rounds, shards) + variant)
                        .toList());
        System.out.println(report.byKind + " " + report.byRole + " over " + report.jobs + " jobs, with "
                + report.reassignments + " reassignments; " + report.wrong.size() + " went wrong");
        report.wrong.forEach(System.out::println);
        return report.wrong.isEmpty() ? 0 : 1;
    }

    /** With kills alone, on one kind of job. */
    public static Report run(ScratchHome assay, long seed, int kills, int rounds)
            throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster(assay);
        return run(
                cluster,
                new Disturbances(cluster, new Random(seed), false, null, null),
                kills,
                List.of(JOB.formatted(rounds, SHARDS)));
    }

    private static Report run(BenchCluster cluster, Disturbances disturbances, int faults, List<String> variants)
            throws IOException, InterruptedException {
        ScratchHome assay = cluster.up(2).assay;
        assay.run("credits", "add", CREDITS, "--json").json();
        Map<String, Long> paid = new TreeMap<>();
        List<Path> files = new ArrayList<>();
        List<String> clean = new ArrayList<>();
        for (String variant : variants) {
            files.add(Files.writeString(assay.folder().resolve("job-" + files.size() + ".yaml"), variant));
            TimedJob run = new TimedJob(
                    assay.run("result", startPaid(cluster, files.get(clean.size())), "--json")
                            .json(),
                    0);
            addPay(run.result(), paid);
            clean.add(run.hash());
        }
        System.out.println("undisturbed: " + clean);
        List<String> wrong = new ArrayList<>();
        int jobs = 0;
        int reassignments = 0;
        for (; disturbances.total() < faults; jobs++) {
            String id = startPaid(cluster, files.get(jobs % files.size()));
            boolean running = true;
            while (running && disturbances.total() < faults) {
                running = disturbances.strikeWhileRunning(id);
            }
            JsonNode result = assay.run("result", id, "--out", id, "--json").document();
            Command.Outcome audit = assay.run("audit", id + "/audit.zip");
            String ending = id + ": " + result.path("state").asText() + " "
                    + result.path("weightsSha256").asText() + ", "
                    + result.path("convictions").size() + " convictions, " + result.path("rollbacks")
                    + " rollbacks, audit " + (audit.status() == 0 ? "passed" : audit.err());
            System.out.println(ending + " (" + disturbances.total() + " faults so far)");
            if (!ending.equals(id + ": COMPLETED " + clean.get(jobs % files.size())
                    + ", 0 convictions, 0 rollbacks, audit passed")) {
                wrong.add(ending);
            }
            addPay(result, paid);
            reassignments += result.path("reassignments").asInt();
        }
        JsonNode books = assay.run("credits", "balance", "--json").json();
        System.out.println("the ledger: " + books);
        if (!holds(books, paid)) {
            wrong.add("the ledger has " + books + ", and the jobs paid " + paid);
        }
        return new Report(disturbances.byRole, disturbances.byKind, jobs, reassignments, wrong);
    }

    private static String startPaid(BenchCluster cluster, Path job) throws IOException, InterruptedException {
        String id = cluster.start(job);
        cluster.assay.run("credits", "deposit", id, CREDITS / 10, "--json").json();
        return id;
    }

    private static void addPay(JsonNode result, Map<String, Long> paid) {
        result.at("/ledger/paid").forEachEntry((host, credits) -> paid.merge(host, credits.asLong(), Long::sum));
    }

    /** Each host has what the results say that it was paid, and the owner all the rest. */
    private static boolean holds(JsonNode books, Map<String, Long> paid) {
        long all = paid.values().stream().mapToLong(Long::longValue).sum();
        return all > 0
                && books.path("escrow").isEmpty()
                && books.path("owner").asLong() == CREDITS - all
                && paid.entrySet().stream()
                        .allMatch(
                                host -> books.path("hosts").path(host.getKey()).asLong() == host.getValue());
    }
}
