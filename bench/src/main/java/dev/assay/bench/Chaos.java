package dev.assay.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * Kills a local cluster's processes at random while jobs run, and requires each job to end as an undisturbed one does.
 * The seed fixes who is killed and after how long; what the victim is doing just then is up to the machine.
 */
@CommandLine.Command(
        name = "chaos",
        description = "Kill random processes over a series of jobs, and compare the hashes.")
public final class Chaos implements Callable<Integer> {
    private static final int LONGEST_CALM_MILLIS = 4_000;

    // Dropout, batch normalisation and Adam, so that every kind of state has to come through.
    private static final String JOB = """
            name: chaos
            data: {path: digits.csv, label: digit}
            model:
              layers: [{linear: 64}, batchNorm, relu, {dropout: 0.1}, {linear: 10}]
            training: {rounds: %d, epochsPerRound: 4, batchSize: 32, optimizer: {type: adam}}
            shards: 3
            timeouts: {heartbeat: 3s}
            """;

    @Option(names = "--seed", description = "Default: 1.")
    private long seed = 1;

    @Option(names = "--kills", description = "At least so many (default: 100).")
    private int kills = 100;

    @Option(names = "--rounds", description = "Of each job (default: 15).")
    private int rounds = 15;

    /** What a run came to. {@code wrong} describes each job that did not end as it should. */
    public record Report(Map<String, Integer> killsByRole, int jobs, int reassignments, List<String> wrong) {
        public int kills() {
            return killsByRole.values().stream().mapToInt(Integer::intValue).sum();
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Report report = run(Bench.home(), seed, kills, rounds);
        System.out.println(report.kills() + " kills " + report.killsByRole + " over " + report.jobs + " jobs, with "
                + report.reassignments + " reassignments; " + report.wrong.size() + " jobs went wrong");
        report.wrong.forEach(System.out::println);
        return report.wrong.isEmpty() ? 0 : 1;
    }

    public static Report run(ScratchHome assay, long seed, int kills, int rounds)
            throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster(assay).up(2);
        Path job = Files.writeString(assay.folder().resolve("job.yaml"), JOB.formatted(rounds));
        Killer killer = new Killer(cluster, new Random(seed));
        String clean = cluster.run(job).hash();
        System.out.println("undisturbed: " + clean);

        List<String> wrong = new ArrayList<>();
        int jobs = 0;
        int reassignments = 0;
        while (killer.total < kills) {
            String id = cluster.start(job);
            while (killer.total < kills && killer.strikeWhileRunning(id)) {
                cluster.up(2);
            }
            JsonNode result = assay.run("result", id, "--out", id, "--json").document();
            Command.Outcome audit = assay.run("audit", id + "/audit.zip");
            String ending = id + ": " + result.path("state").asText() + " "
                    + result.path("weightsSha256").asText() + ", "
                    + result.path("convictions").size() + " convictions, " + result.path("rollbacks")
                    + " rollbacks, audit "
                    + (audit.status() == 0 ? "passed" : audit.err());
            System.out.println(ending + " (" + killer.total + " kills so far)");
            if (!ending.equals(id + ": COMPLETED " + clean + ", 0 convictions, 0 rollbacks, audit passed")) {
                wrong.add(ending);
            }
            jobs++;
            reassignments += result.path("reassignments").asInt();
        }
        return new Report(killer.byRole, jobs, reassignments, wrong);
    }

    private static final class Killer {
        private final BenchCluster cluster;
        private final Random random;
        private final Map<String, Integer> byRole = new TreeMap<>();
        private final Deque<String> turns = new ArrayDeque<>();
        private int total;

        Killer(BenchCluster cluster, Random random) {
            this.cluster = cluster;
            this.random = random;
        }

        /** Kills one to three processes at once, unless the job has ended. */
        boolean strikeWhileRunning(String id) throws IOException, InterruptedException {
            Thread.sleep(random.nextInt(LONGEST_CALM_MILLIS));
            String state = cluster.assay
                    .run("status", id, "--json")
                    .json()
                    .path("state")
                    .asText();
            if (state.equals("COMPLETED") || state.equals("FAILED")) {
                return false;
            }
            Set<String> victims = new TreeSet<>(Set.of(nextVictim()));
            for (int more = random.nextInt(3); more > 0; more--) {
                victims.add(nextVictim());
            }
            for (String name : victims) {
                JsonNode victim = requireNonNull(cluster.processes().get(name));
                ScratchHome.kill(victim);
                byRole.merge(victim.path("role").asText(), 1, Integer::sum);
                total++;
            }
            Thread.sleep(200 + random.nextInt(1_000));
            return true;
        }

        /** All processes come up in a random order before any comes again, so even a short run kills every kind. */
        private String nextVictim() {
            if (turns.isEmpty()) {
                List<String> names =
                        new ArrayList<>(new TreeSet<>(cluster.processes().keySet()));
                Collections.shuffle(names, random);
                turns.addAll(names);
            }
            return turns.remove();
        }
    }
}
