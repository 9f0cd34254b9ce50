package dev.assay.cli.cluster;

import dev.assay.activities.registry.HostDirectory;
import dev.assay.activities.registry.JobDirectory;
import dev.assay.cli.cluster.ClusterState.Role;
import dev.assay.cli.terminal.CommandException;
import dev.assay.cli.terminal.Console;
import dev.assay.crypto.Identity;
import dev.assay.executor.Numerics;
import dev.assay.store.Vault;
import dev.assay.temporal.connection.TemporalConnection;
import dev.assay.temporal.local.Daemon;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.message.Text;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One command's way to the owner's cluster. With none running it starts one, and the last command to leave stops it. */
public final class Access implements AutoCloseable {
    private final Home home;

    private final TemporalConnection temporal;
    private final Identity owner;
    private final Vault vault;

    /** Held with a shared lock while this command uses the local cluster. */
    private final @Nullable FileChannel users;

    private Access(Home home, Endpoints endpoints, @Nullable FileChannel users) throws IOException {
        this.home = home;

        this.users = users;
        this.owner = home.owner();
        this.vault = new Vault(endpoints.store(), owner);
        this.temporal = endpoints.connect("assay");
    }

    /** For a command that needs a cluster even in a new home. A cluster that it has to start gets so many hosts. */
    public static Access starting(Home home, int hosts) throws IOException {
        Optional<Endpoints> elsewhere = Endpoints.elsewhere(home);
        return elsewhere.isEmpty() ? local(home, ClusterShape.withHosts(hosts)) : reach(home, elsewhere.get());
    }

    /** For a command about what is already there. */
    public static Access existing(Home home) throws IOException {
        if (Endpoints.elsewhere(home).isEmpty()
                && ClusterState.read(home)
                        .filter(last -> last.durable() || last.isUp())
                        .isEmpty()) {
            throw CommandException.badInput("no cluster is up, and " + home.root()
                    + " holds no jobs. Start with 'assay up' or 'assay run JOB'.");
        }
        return starting(home, 0);
    }

    /** For a program that starts and stops nothing. */
    public static Access running(Home home) throws IOException {
        Optional<Endpoints> elsewhere = Endpoints.elsewhere(home);
        if (elsewhere.isPresent()) {
            return reach(home, elsewhere.get());
        }
        // A cluster that a command started for itself would end with that command.
        ClusterState state = ClusterState.read(home)
                .filter(found -> found.isUp() && !found.temporary())
                .orElseThrow(() -> CommandException.failed(
                        "no cluster is up in " + home.root() + ". Run 'assay up', or set TEMPORAL_ADDRESS."));
        requireServing(state);
        return reach(home, Endpoints.of(state, home));
    }

    private static Access reach(Home home, Endpoints endpoints) throws IOException {
        Access access = new Access(home, endpoints, null);
        try {
            access.temporal.requireReachable(Duration.ofSeconds(10));
            return access;
        } catch (IOException e) {
            access.close();
            throw e;
        }
    }

    /** The home's own cluster, whatever the environment names. One that has to be started gets this shape. */
    public static Access local(Home home, ClusterShape shape) throws IOException {
        LocalCluster cluster = new LocalCluster(home);
        try (FileChannel unused = cluster.lock()) {
            ClusterState state =
                    ClusterState.read(home).filter(ClusterState::isUp).orElse(null);
            if (state == null) {
                Console.say("No cluster is up, so starting one for this command ...");
                state = cluster.start(shape, true);
            }
            requireServing(state);
            FileChannel users = FileChannel.open(
                    home.file("users.lock"),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE);
            users.lock(0, Long.MAX_VALUE, true);
            return new Access(home, Endpoints.of(state, home), users);
        }
    }

    /** Records this process, whose Temporal server has this port, as the home's cluster, and goes to it. */
    public static Access within(Home home, int temporalPort) throws IOException {
        ClusterShape shape = ClusterShape.withHosts(0);
        List<ClusterState.Member> members = Stream.of(Role.TEMPORAL, Role.COORDINATOR)
                .map(role -> new ClusterState.Member(role, role.toString(), List.of(), Daemon.current()))
                .toList();
        new ClusterState(
                        ClusterState.VERSION,
                        shape,
                        ClusterShape.Store.DIR,
                        Numerics.DEFAULT,
                        false,
                        false,
                        temporalPort,
                        0,
                        0,
                        null,
                        members)
                .write(home);
        return local(home, shape);
    }

    private static void requireServing(ClusterState state) {
        if (!state.runs(Role.COORDINATOR)) {
            // Another may be running in the foreground, so this is no reason to give up.
            Console.say("The cluster's coordinator has died. 'assay up' restarts it.");
        }
        for (Role role : List.of(Role.TEMPORAL, Role.IPFS)) {
            if (!state.runs(role) && (role != Role.IPFS || state.store() == ClusterShape.Store.IPFS)) {
                throw CommandException.failed(
                        "the cluster's " + role + " process has died. 'assay up' restarts it, and every job goes on.");
            }
        }
    }

    public WorkflowClient client() {
        return temporal.client();
    }

    public Identity owner() {
        return owner;
    }

    public Vault vault() {
        return vault;
    }

    public JobDirectory jobs() {
        return new JobDirectory(client(), vault);
    }

    public HostDirectory hosts() {
        return new HostDirectory(client());
    }

    public JobEntry job(String id) {
        return jobs().find(id)
                .orElseThrow(() -> CommandException.badInput(
                        "there is no job '" + Text.harmless(id) + "'. 'assay jobs' lists them."));
    }

    /** Gives hosts to a cluster that was started without any, for a command that did not expect to need them. */
    public void needHosts() throws IOException {
        whileTemporary((cluster, state) -> {
            if (state.shape().hosts() == 0) {
                cluster.start(ClusterShape.withHosts(ClusterShape.DEFAULT_HOSTS), true);
            }
        });
    }

    /** Keeps a cluster that was started for this command running after it. */
    public void keepCluster() throws IOException {
        whileTemporary((cluster, state) -> {
            state.with(false, state.members()).write(home);
            Console.say("The cluster stays up until 'assay down'.");
        });
    }

    @Override
    public void close() throws IOException {
        temporal.close();
        if (users != null) {
            users.close();
        }
        whileTemporary((cluster, state) -> {
            try (FileChannel others = FileChannel.open(home.file("users.lock"), StandardOpenOption.WRITE)) {
                if (others.tryLock() != null) {
                    cluster.stop();
                }
            }
        });
    }

    private interface Change {
        void apply(LocalCluster cluster, ClusterState state) throws IOException;
    }

    private synchronized void whileTemporary(Change change) throws IOException {
        if (users == null) {
            return;
        }
        LocalCluster cluster = new LocalCluster(home);
        try (FileChannel unused = cluster.lock()) {
            Optional<ClusterState> state = ClusterState.read(home).filter(found -> found.temporary() && found.isUp());
            if (state.isPresent()) {
                change.apply(cluster, state.get());
            }
        }
    }
}
