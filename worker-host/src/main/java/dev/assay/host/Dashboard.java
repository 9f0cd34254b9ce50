package dev.assay.host;

import dev.assay.hosting.Doing;
import dev.assay.hosting.HostTasks;
import dev.assay.hosting.Reception;
import dev.assay.store.MeteredStore;
import dev.assay.workflow.host.Presence;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One line that tells a host's operator what it is doing. */
public final class Dashboard {
    private final Reception reception;
    private final HostTasks tasks;
    private final MeteredStore traffic;
    private final Earnings earnings;

    Dashboard(Reception reception, HostTasks tasks, MeteredStore traffic, Earnings earnings) {
        this.earnings = earnings;
        this.reception = reception;
        this.tasks = tasks;
        this.traffic = traffic;
    }

    public String line() {
        Presence presence = reception.presence();
        Doing doing = tasks.doing();
        return Stream.of(
                        presence.state().key(),
                        presence.job(),
                        presence.detail(),
                        doing.place() == null
                                ? null
                                : String.format(
                                        Locale.ROOT,
                                        "%.0f%% at %.0f rows/s",
                                        100 * doing.done(),
                                        doing.rowsPerSecond()),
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
}
