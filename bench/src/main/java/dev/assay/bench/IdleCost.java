package dev.assay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Verify;
import com.google.common.io.Resources;
import com.google.common.math.Stats;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** What hosts without work ask of Temporal, by the server's own metrics. */
final class IdleCost {
    private static final double SECONDS_OF_A_MONTH = 30 * 86_400;
    private static final Duration TO_SETTLE = Duration.ofSeconds(70);
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(5);

    private IdleCost() {}

    @CommandLine.Command(name = "idle", description = "Count the actions and the open polls of idle hosts.")
    static void idle(
            @Option(names = "--hosts", defaultValue = "300", description = "Default: 300.") int hosts,
            @Option(names = "--seconds", defaultValue = "250", description = "Default: 250.") int seconds)
            throws IOException, InterruptedException {
        BenchCluster cluster = new BenchCluster().withIdleExecutor().up(0);
        Matcher announced = Pattern.compile("http://\\S+/metrics")
                .matcher(Files.readString(cluster.assay.home().resolve("logs/temporal.log")));
        Verify.verify(announced.find(), "Temporal's log does not name its metrics");
        URI metrics = URI.create(announced.group());
        IdleHosts.start(cluster, 0, hosts);
        Thread.sleep(TO_SETTLE.toMillis());
        double before = sum(metrics, "action\\{.*");
        long started = System.nanoTime();
        List<Double> polls = new ArrayList<>();
        while (System.nanoTime() - started < TimeUnit.SECONDS.toNanos(seconds)) {
            polls.add(sum(
                    metrics,
                    "service_pending_requests\\{.*operation=\"PollActivityTaskQueue\".*service_name=\"frontend\".*"));
            Thread.sleep(BETWEEN_LOOKS.toMillis());
        }
        double perSecond = (sum(metrics, "action\\{.*") - before) * 1e9 / (double) (System.nanoTime() - started);
        new Figures("Hosts", "Actions of one in a month", "Open polls, on average", "At most")
                .row(
                        hosts,
                        Figures.figure(perSecond / hosts * SECONDS_OF_A_MONTH, 0),
                        Figures.figure(Stats.meanOf(polls), 0),
                        Figures.figure(Collections.max(polls), 0));
    }

    private static double sum(URI metrics, String series) throws IOException {
        return Resources.readLines(metrics.toURL(), UTF_8).stream()
                .filter(line -> line.matches(series))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }
}
