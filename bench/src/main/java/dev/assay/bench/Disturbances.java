package dev.assay.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Verify;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The faults of a chaos run. */
public final class Disturbances {
    private static final int LONGEST_CALM_MILLIS = 3_000;
    // Longer than the job's heartbeat timeout, or shorter.
    private static final int LONGEST_FAULT_MILLIS = 5_000;
    private static final String S3 = "s3";

    final Map<String, Integer> byRole = new TreeMap<>();
    final Map<Kind, Integer> byKind = new EnumMap<>(Kind.class);

    private final BenchCluster cluster;
    private final Random random;
    private final List<Kind> kinds = new ArrayList<>(List.of(Kind.KILL));
    private final @Nullable Network network;
    private final @Nullable SeaweedServer s3;
    private final Deque<String> turns = new ArrayDeque<>();

    public enum Kind {
        KILL,
        PAUSE,
        /** Nothing reaches the process's port; for a host or the coordinator, the gateway's. */
        PARTITION
    }

    private interface Remedy {
        void apply() throws IOException, InterruptedException;
    }

    Disturbances(
            BenchCluster cluster,
            Random random,
            boolean pauses,
            @Nullable Network network,
            @Nullable SeaweedServer s3) {
        this.cluster = cluster;
        this.random = random;
        this.network = network;
        this.s3 = s3;
        if (pauses) {
            kinds.add(Kind.PAUSE);
        }
        if (network != null) {
            kinds.add(Kind.PARTITION);
        }
    }

    int total() {
        return byKind.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** Hits one to four processes at once and puts all right again, unless the job has ended. */
    boolean strikeWhileRunning(String id) throws IOException, InterruptedException {
        Thread.sleep(random.nextInt(LONGEST_CALM_MILLIS));
        String state =
                cluster.assay.run("status", id, "--json").json().path("state").asText();
        if (state.equals("COMPLETED") || state.equals("FAILED")) {
            return false;
        }
        Set<String> victims = new TreeSet<>(Set.of(nextVictim()));
        for (int more = random.nextInt(4); more > 0; more--) {
            victims.add(nextVictim());
        }
        Set<Integer> blocked = new HashSet<>();
        List<Remedy> remedies = new ArrayList<>();
        boolean killed = false;
        for (String name : victims) {
            Kind kind = kinds.get(random.nextInt(kinds.size()));
            long pid = name.equals(S3)
                    ? requireNonNull(s3).pid()
                    : process(name).path("pid").asLong();
            if (kind == Kind.KILL) {
                signal("KILL", pid);
                killed = true;
            } else if (kind == Kind.PAUSE) {
                signal("STOP", pid);
                remedies.add(() -> signal("CONT", pid));
            } else if (blocked.add(port(name))) {
                requireNonNull(network).block(port(name), true);
                remedies.add(() -> requireNonNull(network).block(port(name), false));
            } else {
                continue;
            }
            byRole.merge(name.equals(S3) ? S3 : process(name).path("role").asText(), 1, Integer::sum);
            byKind.merge(kind, 1, Integer::sum);
        }
        Thread.sleep(200 + random.nextInt(remedies.isEmpty() ? 1_000 : LONGEST_FAULT_MILLIS));
        for (Remedy remedy : remedies) {
            remedy.apply();
        }
        if (killed) {
            if (s3 != null) {
                s3.start();
            }
            cluster.up(2);
        }
        return true;
    }

    private JsonNode process(String name) {
        return requireNonNull(cluster.processes().get(name));
    }

    private int port(String name) {
        return switch (name) {
            case S3 -> requireNonNull(s3).port();
            // In a namespace of its own, Kubo has its usual port.
            case "ipfs" -> 5_001;
            default ->
                HostAndPort.fromString(cluster.address(name.equals("temporal") ? name : "gateway"))
                        .getPort();
        };
    }

    private static void signal(String signal, long pid) throws IOException, InterruptedException {
        Command.Outcome sent = Command.run(new ProcessBuilder("sh", "-c", "kill -" + signal + " " + pid));
        Verify.verify(sent.status() == 0, "process %s had ended by itself", pid);
    }

    /** All processes come up in a random order before any comes again, so even a short run hits every kind. */
    private String nextVictim() {
        if (turns.isEmpty()) {
            List<String> names =
                    new ArrayList<>(new TreeSet<>(cluster.processes().keySet()));
            if (s3 != null) {
                names.add(S3);
            }
            Collections.shuffle(names, random);
            turns.addAll(names);
        }
        return turns.remove();
    }
}
