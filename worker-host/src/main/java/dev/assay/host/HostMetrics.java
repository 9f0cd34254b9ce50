package dev.assay.host;

import dev.assay.hosting.HostTasks;
import dev.assay.hosting.Reception;
import dev.assay.store.MeteredStore;
import dev.assay.workflow.host.Presence;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.EnumSet;

/** What a host's operator can have Prometheus read. */
public final class HostMetrics {
    private final Reception reception;
    private final HostTasks tasks;
    private final MeteredStore traffic;
    private final Earnings earnings;

    HostMetrics(Reception reception, HostTasks tasks, MeteredStore traffic, Earnings earnings) {
        this.reception = reception;
        this.tasks = tasks;
        this.traffic = traffic;
        this.earnings = earnings;
    }

    public void addTo(PrometheusRegistry registry) {
        GaugeWithCallback.builder()
                .name("assay_host_state")
                .help("1 for what this host is doing, and 0 for the rest")
                .labelNames("state")
                .callback(gauge -> {
                    Presence.State now = reception.presence().state();
                    EnumSet.complementOf(EnumSet.of(Presence.State.OFFLINE))
                            .forEach(state -> gauge.call(state == now ? 1 : 0, state.key()));
                })
                .register(registry);
        GaugeWithCallback.builder()
                .name("assay_host_rows_per_second")
                .help("The speed of the task under way")
                .callback(gauge -> gauge.call(tasks.doing().rowsPerSecond()))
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
