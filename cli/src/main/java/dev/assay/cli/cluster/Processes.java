package dev.assay.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.client.home.ClusterState;
import dev.assay.client.home.ClusterState.Member;
import dev.assay.client.home.ClusterState.Role;
import dev.assay.client.home.Home;
import dev.assay.temporal.local.Daemon;
import dev.assay.temporal.local.ProgramCommand;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Starts and stops a cluster's processes, recording each at once so that none is ever left unaccounted for. */
final class Processes {
    private static final Duration GRACE = Duration.ofSeconds(5);
    private static final Duration LONGEST_START = Duration.ofMinutes(3);
    private static final int LOG_LINES_SHOWN = 6;

    private final Home home;
    private ClusterState state;

    Processes(Home home, ClusterState state) throws IOException {
        this.home = home;
        this.state = state;
        record(state.members().stream()
                .filter(member -> member.daemon().alive())
                .toList());
    }

    ClusterState state() {
        return state;
    }

    /** Something to launch, worked out only if it is needed. */
    interface Launcher {
        ProgramCommand launch() throws IOException;
    }

    /** Starts the process unless it is running with these arguments. */
    Member ensure(Role role, String name, List<String> arguments, Launcher launcher) throws IOException {
        stop(member -> member.name().equals(name) && !member.arguments().equals(arguments));
        for (Member member : state.members()) {
            if (member.name().equals(name)) {
                return member;
            }
        }
        Member started = new Member(role, name, arguments, Daemon.start(launcher.launch(), log(name)));
        record(Stream.concat(state.members().stream(), Stream.of(started)).toList());
        return started;
    }

    /** Stops the hosts first and the servers last, so that each can take its leave. */
    void stop(Predicate<Member> unwanted) throws IOException {
        for (Set<Role> roles : List.of(
                EnumSet.of(Role.HOST),
                EnumSet.of(Role.COORDINATOR),
                EnumSet.of(Role.IPFS, Role.CHAIN, Role.TEMPORAL))) {
            List<Member> stopping = state.members().stream()
                    .filter(unwanted)
                    .filter(member -> roles.contains(member.role()))
                    .toList();
            stopping.stream()
                    .map(member -> CompletableFuture.runAsync(
                            () -> member.daemon().stop(GRACE), task -> new Thread(task).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
            if (!stopping.isEmpty()) {
                record(state.members().stream()
                        .filter(member -> !stopping.contains(member))
                        .toList());
            }
        }
    }

    void awaitReady(Member member, BooleanSupplier ready) throws IOException {
        Instant deadline = Instant.now().plus(LONGEST_START);
        while (!ready.getAsBoolean()) {
            if (!member.daemon().alive() || Instant.now().isAfter(deadline)) {
                List<String> lines = new String(Files.readAllBytes(log(member.name())), UTF_8)
                        .lines()
                        .map(Text::harmless)
                        .toList();
                throw new IOException(member.name() + " did not start. The end of " + log(member.name()) + ":\n  "
                        + String.join(
                                "\n  ", lines.subList(Math.max(0, lines.size() - LOG_LINES_SHOWN), lines.size())));
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
        }
    }

    private Path log(String name) throws IOException {
        return home.folder("logs").resolve(name + ".log");
    }

    private void record(List<Member> members) throws IOException {
        state = state.with(state.temporary(), members);
        state.write(home);
    }
}
