package dev.assay.cli.cluster;

import dev.assay.audit.text.FileErrors;
import dev.assay.client.connection.Connection;
import dev.assay.client.connection.Endpoints;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.ClusterShape;
import dev.assay.client.home.ClusterState;
import dev.assay.client.home.Home;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One command's connection. With no cluster running it starts one, and the last command to leave stops it. */
public final class CommandConnection extends Connection {
    private static final String USERS = "users.lock";

    private final Home home;

    /** Held with a shared lock while this command uses the local cluster. */
    private final @Nullable FileChannel users;

    private CommandConnection(Home home, Endpoints endpoints, @Nullable FileChannel users) throws IOException {
        super(home, endpoints);
        this.home = home;
        this.users = users;
    }

    /** For a command that needs a cluster even in a new home. A cluster that it has to start gets so many hosts. */
    public static CommandConnection starting(int hosts) throws IOException {
        Home home = Home.fromEnvironment();
        Optional<Endpoints> elsewhere = Endpoints.elsewhere(home);
        if (elsewhere.isEmpty()) {
            return local(home, ClusterShape.withHosts(hosts));
        }
        CommandConnection connection = new CommandConnection(home, elsewhere.get(), null);
        connection.requireReachable();
        return connection;
    }

    /** For a command about what is already there. */
    public static CommandConnection existing() throws IOException {
        Home home = Home.fromEnvironment();
        if (Endpoints.elsewhere(home).isEmpty()
                && ClusterState.read(home)
                        .filter(last -> last.durable() || last.isUp())
                        .isEmpty()) {
            throw ClientException.badInput("no cluster is up, and " + home.root()
                    + " holds no jobs. Start with 'assay up' or 'assay run JOB'.");
        }
        return starting(0);
    }

    /** The home's own cluster, whatever the environment names. One that has to be started gets this shape. */
    public static CommandConnection local(Home home, ClusterShape shape) throws IOException {
        try (FileChannel unused = home.lock(LocalCluster.LOCK)) {
            ClusterState state = ClusterState.ifUp(home).orElse(null);
            if (state == null) {
                Console.say("No cluster is up, so starting one for this command ...");
                state = new LocalCluster(home).startTemporary(shape);
            }
            state.requireServing();
            FileChannel users = FileChannel.open(
                    home.file(USERS), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
            users.lock(0, Long.MAX_VALUE, true);
            return new CommandConnection(home, Endpoints.of(state, home), users);
        }
    }

    /** Gives hosts to a cluster that was started without any, for a command that did not expect to need them. */
    public void needHosts() throws IOException {
        whileTemporary(state -> {
            if (state.shape().hosts() == 0) {
                new LocalCluster(home).startTemporary(ClusterShape.withHosts(ClusterShape.DEFAULT_HOSTS));
            }
        });
    }

    /** Keeps a cluster that was started for this command running after it. */
    public void keepCluster() throws IOException {
        whileTemporary(state -> {
            state.with(false, state.members()).write(home);
            Console.say("The cluster stays up until 'assay down'.");
        });
    }

    /** Waits for something that outlives this command. Ctrl-C meanwhile says these words, and keeps the cluster up. */
    public <T> T keepingOnInterrupt(String words, Supplier<T> wait) {
        Thread hook = new Thread(() -> {
            Console.say(words);
            try {
                keepCluster();
            } catch (IOException e) {
                Console.say("assay: " + FileErrors.describe(e));
            }
        });
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            return wait.get();
        } finally {
            Runtime.getRuntime().removeShutdownHook(hook);
        }
    }

    @Override
    public void close() throws IOException {
        super.close();
        if (users != null) {
            users.close();
        }
        whileTemporary(state -> {
            try (FileChannel others = FileChannel.open(home.file(USERS), StandardOpenOption.WRITE)) {
                if (others.tryLock() != null) {
                    new LocalCluster(home).stop();
                }
            }
        });
    }

    private interface Change {
        void apply(ClusterState state) throws IOException;
    }

    private synchronized void whileTemporary(Change change) throws IOException {
        if (users == null) {
            return;
        }
        try (FileChannel unused = home.lock(LocalCluster.LOCK)) {
            Optional<ClusterState> state = ClusterState.ifUp(home).filter(ClusterState::temporary);
            if (state.isPresent()) {
                change.apply(state.get());
            }
        }
    }
}
