package dev.assay.workflow.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that the owner keeps under a host's name, and the rules by which it changes.
 *
 * @param standing missing until a host has joined
 * @param revokedEpochMillis when the name was last revoked: no invitation from before then is valid
 * @param logs of its latest jobs, oldest first
 * @param datasets those that it announced when it last started
 */
public record HostFile(
        @Nullable HostStanding standing,
        @Nullable Long revokedEpochMillis,
        List<HostLog> logs,
        List<HeldDataset> datasets) {
    public static final HostFile EMPTY = new HostFile(null, null, List.of(), List.of());
    public static final int LOGS_KEPT = 100;

    public HostFile {
        datasets = Objects.requireNonNullElse(datasets, List.of());
    }

    /** Whether a job may count on this host for the dataset. */
    public boolean offers(String dataset) {
        return standing != null
                && standing.ban() == null
                && !standing.revoked()
                && datasets.stream().anyMatch(held -> held.name().equals(dataset));
    }

    /** Why this enrolment is not taken, if it is not. A name keeps its first keys, as histories and bans go by it. */
    public Optional<String> refusal(Enrolment enrolment) {
        if (standing != null && !standing.identity().equals(enrolment.identity())) {
            return Optional.of("the invitation has been used: the name "
                    + standing.identity().name()
                    + " belongs to a host with other keys. Ask the owner for an invitation under another name");
        }
        if (standing != null && !standing.revoked() && !standing.enrolment().equals(enrolment)) {
            return Optional.of(
                    "the invitation has been used: " + standing.identity().name() + " has joined already");
        }
        if (revokedEpochMillis != null && enrolment.invitedEpochMillis() <= revokedEpochMillis) {
            return Optional.of("the owner has revoked this invitation. Ask for a new one");
        }
        return Optional.empty();
    }

    public HostFile enrolled(Enrolment enrolment) {
        return refusal(enrolment).isPresent()
                ? this
                : with(new HostStanding(enrolment, standing == null ? null : standing.ban(), false));
    }

    public HostFile banned(String reason) {
        return standing == null ? this : with(new HostStanding(standing.enrolment(), reason, standing.revoked()));
    }

    public HostFile unbanned() {
        return standing == null ? this : with(new HostStanding(standing.enrolment(), null, standing.revoked()));
    }

    public HostFile revoked(long epochMillis) {
        return new HostFile(
                standing == null ? null : new HostStanding(standing.enrolment(), standing.ban(), true),
                epochMillis,
                logs,
                datasets);
    }

    public HostFile announced(Announcement announcement) {
        return new HostFile(standing, revokedEpochMillis, logs, announcement.datasets());
    }

    public HostFile logged(HostLog log) {
        List<HostLog> kept = new ArrayList<>(logs);
        kept.removeIf(older -> older.job().equals(log.job()));
        kept.add(log);
        return new HostFile(
                standing,
                revokedEpochMillis,
                List.copyOf(kept.subList(Math.max(0, kept.size() - LOGS_KEPT), kept.size())),
                datasets);
    }

    private HostFile with(HostStanding next) {
        return new HostFile(next, revokedEpochMillis, logs, datasets);
    }
}
