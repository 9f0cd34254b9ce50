package dev.assay.host;

import dev.assay.activities.host.AvailabilityTasks;
import dev.assay.activities.host.HostTasks;
import dev.assay.activities.host.TaskProgress;
import dev.assay.store.MeteredStore;
import dev.assay.workflow.host.Presence;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a host's operator sees of it: one line on the terminal, and metrics for Prometheus. */
final class HostMonitor {
    private final AvailabilityTasks availability;
    private final HostTasks tasks;
    private final MeteredStore traffic;
    private final Earnings earnings;

    HostMonitor(AvailabilityTasks availability, HostTasks tasks, MeteredStore traffic, Earnings earnings) {
        this.earnings = earnings;
        this.availability = availability;
        this.tasks = tasks;
        this.traffic = traffic;
    }

    String line() {
        Presence presence = availability.presence();
        TaskProgress progress = tasks.progress();
        return Stream.of(
                        presence.state().key(),
                        presence.job(),
                        presence.detail(),
                        progress.place() == null
                                ? null
                                : String.format(
                                        Locale.ROOT,
                                        "%.0f%% at %.0f rows/s",
                                        100 * progress.done(),
                                        progress.rowsPerSecond()),
                        earnings.lastSeen()
                                .map(wallet -> wallet.balance() + " credits")
                                .orElse(null),
                        String.format(
                                Locale.ROOT,
                                "%.1f MB in, %.1f MB out",
                                (double) traffic.received() / 1e6,
                                (double) traffic.sent() / 1e6))
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" | "));
    }

    void addTo(PrometheusRegistry registry) {
        GaugeWithCallback.builder()
                .name("assay_host_state")
                .help("1 for what this host is doing, and 0 for the rest")
                .labelNames("state")
                .callback(gauge -> {
                    Presence.State now = availability.presence().state();
                    EnumSet.complementOf(EnumSet.of(Presence.State.OFFLINE))
                            .forEach(state -> gauge.call(state == now ? 1 : 0, state.key()));
                })
                .register(registry);
        GaugeWithCallback.builder()
                .name("assay_host_rows_per_second")
                .help("The speed of the task under way")
                .callback(gauge -> gauge.call(tasks.progress().rowsPerSecond()))
                .register(registry);
        GaugeWithCallback.builder()
                .name("assay_host_balance_credits")
                .help("What the owner last said that this host has")
                .callback(gauge -> earnings.lastSeen().ifPresent(wallet -> gauge.call((double) wallet.balance())))
                .register(registry);
        CounterWithCallback.builder()
                .name("assay_host_transferred_bytes_total")
                .help("The blobs that this host has moved")
                .labelNames("direction")
                .callback(counter -> {
                    counter.call((double) traffic.sent(), "sent");
                    counter.call((double) traffic.received(), "received");
                })
                .register(registry);
    }
}
