package dev.assay.bench;

import com.google.common.math.Quantiles;
import com.google.protobuf.util.Timestamps;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

/** Where the time of the reference MLP goes: by the history's clock, and by the processes' own. */
@CommandLine.Command(name = "breakdown", description = "Break the reference MLP's time down by activity and process.")
final class Breakdown extends FashionBenchmark {
    private static final List<String> PROCESSES = List.of("host-1", "host-2", "coordinator", "temporal", "ipfs");

    @Override
    public Integer call() throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().up(2);
        Path job = cluster.reference("mlp", data, "");
        for (int warmUp = 0; warmUp < 2; warmUp++) {
            var unused = cluster.run(job);
        }
        List<Double> before = cpuSeconds(cluster);
        TimedJob run = cluster.run(job);
        List<Double> between = cpuSeconds(cluster);
        var unusedBeyondItsCost = cluster.run(cluster.reference("mlp", data, "verify: {mode: none}"));
        List<Double> after = cpuSeconds(cluster);
        Markdown processes = new Markdown("Process", "CPU time", "With `mode: none`");
        for (int index = 0; index < PROCESSES.size(); index++) {
            processes.row(
                    PROCESSES.get(index),
                    Markdown.seconds(between.get(index) - before.get(index)),
                    Markdown.seconds(after.get(index) - between.get(index)));
        }
        System.out.println();
        Markdown steps = new Markdown("Step", "Times", "Median, from being scheduled to its end");
        durations(cluster.histories(run).get(0))
                .forEach((step, times) -> steps.row(
                        step, times.size(), Markdown.millis(Quantiles.median().compute(times))));
        steps.row(
                "A whole round",
                run.result().path("round"),
                Markdown.millis(run.medianRoundSeconds(0, Integer.MAX_VALUE)));
        steps.row("Outside the rounds", 1, Markdown.millis(run.seconds() - run.total("seconds")));
        return 0;
    }

    private static Map<String, List<Double>> durations(History history) {
        Map<String, List<Double>> seconds = new LinkedHashMap<>();
        for (HistoryEvent end : history.getEventsList()) {
            // One of the two is 0.
            long scheduled = end.getActivityTaskCompletedEventAttributes().getScheduledEventId()
                    + end.getWorkflowTaskCompletedEventAttributes().getScheduledEventId();
            if (scheduled > 0) {
                HistoryEvent start = history.getEvents((int) scheduled - 1);
                String step = end.hasWorkflowTaskCompletedEventAttributes()
                        ? "A workflow task"
                        : start.getActivityTaskScheduledEventAttributes()
                                .getActivityType()
                                .getName();
                seconds.computeIfAbsent(step, name -> new ArrayList<>())
                        .add((double) (Timestamps.toMicros(end.getEventTime())
                                        - Timestamps.toMicros(start.getEventTime()))
                                / 1e6);
            }
        }
        return seconds;
    }

    private static List<Double> cpuSeconds(BenchCluster cluster) {
        return PROCESSES.stream().map(name -> cluster.usage(name).cpuSeconds()).toList();
    }
}
