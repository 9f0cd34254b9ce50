package dev.assay.workflow.pool;

import dev.assay.workflow.message.HostName;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.DoubleStream;

/** How fast each host trains in this job, as the owner timed it. None of it bears on a verdict. */
public final class Paces {
    // A probe is a few steps on a machine that may be busy just then, so only a large difference is believed.
    private static final double BELIEVED_PROBE = 4;
    // A slow host is tried again after this many times what its last task took, and twice as long after each relapse.
    private static final int BELIEVED_FOR = 4;
    private static final int MOST_DOUBLINGS = 6;
    private static final int MOST_SLOWNESS = 1_000;

    private final SortedMap<HostName, Pace> paces;
    private OptionalDouble typical;

    /**
     * One host's latest pace.
     *
     * @param timed false if it is from the host's own probe
     * @param relapses how many times in a row it has been slow
     */
    public record Pace(double millisPerStep, boolean timed, int relapses, long believedUntil) {}

    public Paces(Map<HostName, Pace> saved) {
        paces = new TreeMap<>(saved);
        typical = medianTimed();
    }

    public Map<HostName, Pace> save() {
        return new TreeMap<>(paces);
    }

    public void record(HostName host, int steps, long millis, long now) {
        double pace = (double) Math.max(1, millis) / steps;
        Pace last = paces.get(host);
        int relapses = last != null && last.millisPerStep > 2 * typical.orElse(pace) ? last.relapses + 1 : 0;
        paces.put(
                host,
                new Pace(pace, true, relapses, now + ((BELIEVED_FOR * millis) << Math.min(relapses, MOST_DOUBLINGS))));
        typical = medianTimed();
    }

    /** A cheat's pace says nothing of how long honest work takes. */
    public void forget(HostName host) {
        paces.remove(host);
        typical = medianTimed();
    }

    /** Takes over what was timed elsewhere. */
    public void adopt(Map<HostName, Pace> others) {
        paces.putAll(others);
        typical = medianTimed();
    }

    /** Empty until some host has been timed. */
    public OptionalDouble expectedMillis(HostName host, int steps, long now) {
        return typical.isEmpty()
                ? typical
                : OptionalDouble.of(steps
                        * Math.max(typical.getAsDouble(), believed(host, now).orElse(0)));
    }

    /**
     * How many shards the fastest host trains while each host trains one.
     *
     * @param noiseMillis a host that takes no more than this longer over a shard counts as equal
     */
    public Map<HostName, Integer> slowness(List<HeldHost> hosts, int steps, long noiseMillis, long now) {
        double usualProbe = median(hosts.stream().mapToDouble(Paces::probe)).orElse(0);
        for (HeldHost host : hosts) {
            // A claim to be fast is not believed: it would draw every shard to a host that then dawdles.
            if (probe(host) > BELIEVED_PROBE * usualProbe) {
                paces.putIfAbsent(
                        host.name(),
                        new Pace(
                                probe(host),
                                false,
                                0,
                                now
                                        + (long) (BELIEVED_FOR
                                                * steps
                                                * Math.min(probe(host), MOST_SLOWNESS * usualProbe))));
            }
        }
        Map<HostName, Double> expected = new TreeMap<>();
        hosts.forEach(
                host -> expected.put(host.name(), believed(host.name(), now).orElse(typical.orElse(usualProbe))));
        double fastest = expected.values().stream().min(Double::compare).orElse(0.0);
        Map<HostName, Integer> slowness = new TreeMap<>();
        expected.forEach((host, pace) -> slowness.put(
                host,
                (pace - fastest) * steps <= noiseMillis
                        ? 1
                        : (int) Math.min(MOST_SLOWNESS, Math.round(pace / fastest))));
        return slowness;
    }

    private OptionalDouble believed(HostName host, long now) {
        Pace pace = paces.get(host);
        return pace == null || now >= pace.believedUntil
                ? OptionalDouble.empty()
                : OptionalDouble.of(pace.millisPerStep);
    }

    private OptionalDouble medianTimed() {
        return median(paces.values().stream().filter(Pace::timed).mapToDouble(Pace::millisPerStep));
    }

    private static double probe(HeldHost host) {
        return 1_000 * host.calibration().secondsPerStep();
    }

    public static OptionalDouble median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted.length == 0 ? OptionalDouble.empty() : OptionalDouble.of(sorted[(sorted.length - 1) / 2]);
    }
}
