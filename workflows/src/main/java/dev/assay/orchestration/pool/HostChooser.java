package dev.assay.orchestration.pool;

import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.Placement;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses among the held hosts: who trains a shard, who may verify, and who is worth a second copy of some work. */
public final class HostChooser {
    private final HeldHosts held;
    private final HostConduct conduct;
    private final Stragglers stragglers;
    private final Errands errands;
    private final Placement placement;

    HostChooser(HeldHosts held, HostConduct conduct, Stragglers stragglers, Errands errands, Placement placement) {
        this.errands = errands;
        this.held = held;
        this.conduct = conduct;
        this.stragglers = stragglers;
        this.placement = placement;
    }

    /** The hosts to give work to, by name: those that are not resting, or all if every one is. */
    public List<HostName> usable(Set<HostName> barred) {
        List<HostName> rested = rested(barred).toList();
        return rested.isEmpty() ? allowed(barred).toList() : rested;
    }

    /**
     * The hosts among which a verifier is drawn. Where there is a referee that is all of them: a cheat can make honest
     * hosts look slow or unreliable, and that must not raise its accomplices' chances.
     */
    public List<HostName> verifiers(Set<HostName> barred, boolean refereed) {
        if (refereed) {
            return allowed(barred).toList();
        }
        List<HostName> prompt = usable(barred).stream()
                .filter(host -> !errands.isKeptFromReplays(host))
                .toList();
        return prompt.isEmpty() ? usable(barred) : prompt;
    }

    /** Whether the referee had better take this host's seat as a verifier. */
    public boolean isUnfitToVerify(HostName host) {
        return stragglers.lags(host) || conduct.isResting(host) || errands.isKeptFromReplays(host);
    }

    /** Deals the shards for a new round, more of them to the faster hosts. */
    public void spread(int shards, int steps) {
        stragglers.rank(held.all(), steps);
        placement.spread(shards, usable(Set.of()), stragglers::slowness);
    }

    /** The shard's own host if it is free, or another if that one is gone or late. */
    public Optional<HostName> freeTrainer(int shard, Set<HostName> barred) {
        HostName home = placement.home(shard);
        if (home != null
                && held.holds(home)
                && !barred.contains(home)
                && (!conduct.isResting(home) || usable(barred).contains(home))
                && !stragglers.isLate(home)) {
            return Optional.of(home).filter(host -> !held.isBusy(host));
        }
        List<HostName> usable = usable(barred);
        return usable.stream().anyMatch(host -> !stragglers.lags(host))
                ? best(usable.stream().filter(host -> !stragglers.lags(host)))
                : best(usable.stream());
    }

    /** The hosts that are worth a second copy of some work, busy or not. */
    public Stream<HostName> spares(Set<HostName> barred) {
        return rested(barred).filter(host -> !stragglers.lags(host));
    }

    /** The free one of these with the fewest shards of its own. */
    public Optional<HostName> best(Stream<HostName> hosts) {
        return hosts.filter(host -> !held.isBusy(host))
                .min(Comparator.comparingInt(host -> (placement.load(host) + 1) * stragglers.slowness(host)));
    }

    /** Makes this the shard's host, and returns the one that it had if that was another. */
    public Optional<HostName> move(int shard, HostName host) {
        Optional<HostName> before = Optional.ofNullable(placement.home(shard));
        placement.move(shard, host);
        return before.filter(home -> !home.equals(host));
    }

    public @Nullable HostName home(int shard) {
        return placement.home(shard);
    }

    Map<Integer, HostName> save() {
        return placement.save();
    }

    public Stream<HostName> allowed(Set<HostName> barred) {
        return held.names().stream().filter(host -> !barred.contains(host));
    }

    private Stream<HostName> rested(Set<HostName> barred) {
        return allowed(barred).filter(host -> !conduct.isResting(host));
    }
}
