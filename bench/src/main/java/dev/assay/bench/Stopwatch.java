package dev.assay.bench;

import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Wall time, and the CPU time of this process and all below it. */
final class Stopwatch {
    private final Map<Long, Duration> cpuBefore = cpuByProcess();
    private final long started = System.nanoTime();

    record Reading(double wallSeconds, double cpuSeconds) {}

    Reading read() {
        long wall = System.nanoTime() - started;
        long cpu = cpuByProcess().entrySet().stream()
                .mapToLong(now -> now.getValue()
                        .minus(cpuBefore.getOrDefault(now.getKey(), Duration.ZERO))
                        .toNanos())
                .sum();
        return new Reading((double) wall / 1e9, (double) cpu / 1e9);
    }

    private static Map<Long, Duration> cpuByProcess() {
        return Stream.concat(
                        Stream.of(ProcessHandle.current()),
                        ProcessHandle.current().descendants())
                .collect(Collectors.toMap(
                        ProcessHandle::pid,
                        process -> process.info().totalCpuDuration().orElse(Duration.ZERO)));
    }
}
