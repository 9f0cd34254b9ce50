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
        Rig rig = new Rig().withIdleExecutor().up(0);
        Table table = new Table(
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
                Crowd.start(rig, names);
            }
            present = hosts;
            Run run = rig.run(rig.digits(
                    "model: {executor: idle}, training: {rounds: %d, stepsPerRound: 20, batchSize: 4}, shards: %d, hosts: {min: %d}"
                            .formatted(ROUNDS, hosts, hosts)));
            List<History> histories = rig.histories(run);
            double round = run.medianRoundSeconds(0, ROUNDS);
            table.row(
                    hosts,
                    Table.seconds(round),
                    Table.millis(round / hosts),
                    Table.figure(
                            histories.stream()
                                    .mapToInt(History::getEventsCount)
                                    .max()
                                    .orElseThrow(),
                            0),
                    Table.megabytes(histories.stream()
                            .mapToInt(History::getSerializedSize)
                            .max()
                            .orElseThrow()),
                    Table.figure(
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
