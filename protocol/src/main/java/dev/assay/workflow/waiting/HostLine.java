package dev.assay.workflow.waiting;

import dev.assay.workflow.ledger.Price;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that need several hosts at once. Of those that could use the same host, one at a time has a turn to gather
 * them, so that two never hold half each. It only saves time: a line that is lost, or that another coordinator keeps as
 * well, lets turns overlap, and each turn ends by itself.
 */
public final class HostLine {
    /** How often a job renews its turn. */
    public static final Duration RENEWAL = Duration.ofSeconds(10);

    private static final long TURN_MILLIS = 2 * RENEWAL.toMillis() + 5_000;
    private static final long PLACE_MILLIS = 5_000;

    // Hosts that were free and did not come, or that the job turned away, may have been mended since.
    private static final long RETRY_MILLIS = 30_000;

    private static final Comparator<Request> ORDER = Comparator.<Request>comparingInt(
                    request -> Price.priority(request.needs.creditsPerTflop()))
            .thenComparingLong(Request::sinceEpochMillis)
            .thenComparing(request -> request.needs.job().run());

    private final Map<JobKey, Place> places = new HashMap<>();

    /**
     * A job's wish for a turn.
     *
     * @param number counts its turns, so that a repeated request is known for one
     * @param last missing before its first
     */
    public record Request(
            HostNeeds needs,
            int fewest,
            long sinceEpochMillis,
            int number,
            @Nullable Shortfall last) {}

    /** How a turn ended that brought too few hosts: who had been free, who came, and whom the job turned away. */
    public record Shortfall(List<HostName> free, List<HostName> came, List<HostName> refused) {}

    /**
     * Leave to post offers.
     *
     * @param passedOver whether it would have its hosts by now had it held on to each, and so may this time
     */
    public record Turn(List<HostName> able, List<HostName> free, boolean passedOver) {}

    private static final class Place {
        final Request request;
        final long since;
        final Map<HostName, String> firstOccupants = new HashMap<>();
        final Set<HostName> changedHands = new HashSet<>();
        long until;
        boolean granted;

        /** The turn that it would take now. */
        @Nullable
        Turn due;

        Place(Request request, long since) {
            this.request = request;
            this.since = since;
        }
    }

    /** A job asks about once a second until it is given its turn, and loses its place if it stops asking. */
    public Optional<Turn> ask(Request request, List<Sighting> hosts, long now) {
        places.values().removeIf(place -> place.until < now);
        Place own = places.compute(
                request.needs.job(),
                (job, known) -> known != null && known.request.equals(request) ? known : new Place(request, now));
        if (!own.granted) {
            own.due = due(own, hosts, now);
            own.granted = own.due != null && places.values().stream().noneMatch(other -> isAhead(other, own));
        }
        own.until = now + (own.granted ? TURN_MILLIS : PLACE_MILLIS);
        return Optional.ofNullable(own.due).filter(turn -> own.granted);
    }

    public void renew(JobKey job, long now) {
        Optional.ofNullable(places.get(job)).ifPresent(place -> place.until = now + TURN_MILLIS);
    }

    public void leave(JobKey job) {
        places.remove(job);
    }

    private static boolean isAhead(Place other, Place own) {
        return other.due != null
                && own.due != null
                && !Collections.disjoint(other.due.able, own.due.able)
                && (other.granted || ORDER.compare(other.request, own.request) < 0);
    }

    private static @Nullable Turn due(Place place, List<Sighting> hosts, long now) {
        Request request = place.request;
        List<HostName> able = new ArrayList<>();
        List<HostName> free = new ArrayList<>();
        for (Sighting host : hosts) {
            if (request.needs.obstacle(host).isPassing()) {
                String occupant = host.occupant(request.needs.job());
                able.add(host.host());
                if (occupant.isEmpty()) {
                    free.add(host.host());
                }
                if (!place.firstOccupants
                        .computeIfAbsent(host.host(), name -> occupant)
                        .equals(occupant)) {
                    place.changedHands.add(host.host());
                }
            }
        }
        Shortfall last = request.last;
        if (able.size() < request.fewest) {
            return null;
        }
        if (last == null || (free.size() >= request.fewest && now - place.since >= RETRY_MILLIS)) {
            return new Turn(able, free, false);
        }
        long withinReach = able.stream()
                .filter(host -> !last.refused.contains(host))
                .filter(host -> last.came.contains(host)
                        || place.changedHands.contains(host)
                        || (free.contains(host) && !last.free.contains(host)))
                .count();
        return withinReach < request.fewest ? null : new Turn(able, free, free.size() < request.fewest);
    }
}
