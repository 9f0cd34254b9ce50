package dev.assay.bench;

import com.google.common.collect.Lists;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

/** A shard for each of many hosts, which do no work. */
@CommandLine.Command(name = "hosts", description = "Time verified rounds on 25, 100 and 250 hosts.")
final class ManyHosts implements Callable<Integer> {
    private static final int HOSTS_IN_A_PROCESS = 75;
    private static final int ROUNDS = 5;

    @Parameters(paramLabel = "HOSTS", description = "Rising. Default: 25 100 250.")
    private List<Integer> sizes = List.of(25, 100, 250);

    @Override
    public Integer call() throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().withIdleExecutor().up(0);
        Markdown table = new Markdown(
                "Hosts",
                "Median round",
                "For each host",
                "Most events in a run",
                "Longest history",
                "Largest event",
                "Tasks reassigned");
        int present = 0;
        for (int hosts : sizes) {
            for (List<String> names : Lists.partition(
                    IntStream.range(present, hosts)
                            .mapToObj(number -> "host-" + number)
                            .toList(),
                    HOSTS_IN_A_PROCESS)) {
                IdleHosts.start(cluster, names);
            }
            present = hosts;
            TimedJob run = cluster.run(cluster.digits(
                    "model: {executor: idle}, training: {rounds: %d, stepsPerRound: 20, batchSize: 4}, shards: %d, hosts: {min: %d}"
                            .formatted(ROUNDS, hosts, hosts)));
            List<History> histories = cluster.histories(run);
            double round = run.medianRoundSeconds(0, ROUNDS);
            table.row(
                    hosts,
                    Markdown.seconds(round),
                    Markdown.millis(round / hosts),
                    Markdown.figure(
                            histories.stream()
                                    .mapToInt(History::getEventsCount)
                                    .max()
                                    .orElseThrow(),
                            0),
                    Markdown.megabytes(histories.stream()
                            .mapToInt(History::getSerializedSize)
                            .max()
                            .orElseThrow()),
                    Markdown.figure(
                                    histories.stream()
                                                    .flatMap(history -> history.getEventsList().stream())
                                                    .mapToInt(HistoryEvent::getSerializedSize)
                                                    .max()
                                                    .orElseThrow()
                                            / 1e3,
                                    0)
                            + " kB",
                    run.result().path("reassignments"));
        }
        return 0;
    }
}
