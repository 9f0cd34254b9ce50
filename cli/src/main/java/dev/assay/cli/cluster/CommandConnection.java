package dev.assay.cli.cluster;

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
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One command's connection. With no cluster running it starts one, and the last command to leave stops it. */
public final class CommandConnection extends Connection {
    private static final String USERS = "users.lock";

    private final Home home;
    private final CtrlC ctrlC;

    /** Held with a shared lock while this command uses the local cluster. */
    private final @Nullable FileChannel users;

    /** Whether the cluster was one that ends with its last command, when this one came. */
    private final boolean temporary;

    private CommandConnection(
            Home home, Endpoints endpoints, CtrlC ctrlC, @Nullable FileChannel users, boolean temporary)
            throws IOException {
        super(home, endpoints);
        this.home = home;
        this.ctrlC = ctrlC;
        this.users = users;
        this.temporary = temporary;
    }

    /** For a command that needs a cluster even in a new home. A cluster that it has to start gets so many hosts. */
    public static CommandConnection starting(int hosts) throws IOException {
        Home home = Home.fromEnvironment();
        Optional<Endpoints> elsewhere = Endpoints.elsewhere(home);
        if (elsewhere.isEmpty()) {
            return local(home, ClusterShape.withHosts(hosts));
        }
        CommandConnection connection = new CommandConnection(home, elsewhere.get(), new CtrlC(), null, false);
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
        CtrlC ctrlC = new CtrlC();
        // Not within the step: another command may hold the lock for minutes.
        try (FileChannel lock = home.lock(LocalCluster.LOCK)) {
            return ctrlC.whole(() -> {
                try (lock) {
                    return join(home, shape, ctrlC);
                }
            });
        }
    }

    private static CommandConnection join(Home home, ClusterShape shape, CtrlC ctrlC) throws IOException {
        ClusterState state = ClusterState.ifUp(home).orElse(null);
        if (state == null) {
            Console.say("No cluster is up, so starting one for this command ...");
            state = new LocalCluster(home).startTemporary(shape);
        }
        state.requireServing();
        FileChannel users = FileChannel.open(
                home.file(USERS), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        users.lock(0, Long.MAX_VALUE, true);
        var connection = new CommandConnection(home, Endpoints.of(state, home), ctrlC, users, state.temporary());
        ctrlC.causes(connection::leaveOnInterrupt);
        return connection;
    }

    /** Gives hosts to a cluster that was started without any, for a command that did not expect to need them. */
    public void needHosts() throws IOException {
        needHosts(0);
    }

    /** The same with at least so many. */
    public void needHosts(int fewest) throws IOException {
        whileTemporary(state -> {
            if (state.shape().hosts() == 0) {
                new LocalCluster(home)
                        .startTemporary(ClusterShape.withHosts(Math.max(fewest, ClusterShape.DEFAULT_HOSTS)));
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

    /** Starts something that outlives this command. Ctrl-C comes before that, or else says these words and keeps the cluster up. */
    public <T> T startLasting(Supplier<T> start, Function<T, String> words) throws IOException {
        return ctrlC.whole(() -> {
            T started = start.get();
            keepOnInterrupt(words.apply(started));
            return started;
        });
    }

    /** Waits for something that outlives this command. Ctrl-C meanwhile says these words, and keeps the cluster up. */
    public <T> T keepingOnInterrupt(String words, Supplier<T> wait) {
        keepOnInterrupt(words);
        try {
            return wait.get();
        } finally {
            ctrlC.causes(this::leaveOnInterrupt);
        }
    }

    @Override
    public void close() throws IOException {
        super.close();
        var unused = ctrlC.whole(() -> {
            ctrlC.causes(() -> {});
            leave(() -> {});
            return true;
        });
    }

    private void keepOnInterrupt(String words) {
        ctrlC.causes(() -> {
            Console.silenceOtherThreads();
            Console.say(words);
            keepCluster();
        });
    }

    private void leaveOnInterrupt() throws IOException {
        leave(() -> {
            // The command would report the cluster's end as a failure.
            Console.silenceOtherThreads();
            Console.say("Interrupted. Stopping the cluster that was started for this command ...");
        });
    }

    /** Stops a temporary cluster that no other command uses. */
    private void leave(Runnable beforeStopping) throws IOException {
        if (users != null) {
            users.close();
        }
        whileTemporary(state -> {
            try (FileChannel others = FileChannel.open(home.file(USERS), StandardOpenOption.WRITE)) {
                if (others.tryLock() != null) {
                    beforeStopping.run();
                    new LocalCluster(home).stop();
                }
            }
        });
    }

    private interface Change {
        void apply(ClusterState state) throws IOException;
    }

    private void whileTemporary(Change change) throws IOException {
        if (!temporary) {
            return;
        }
        var unusedResult = ctrlC.whole(() -> {
            try (FileChannel unused = home.lock(LocalCluster.LOCK)) {
                Optional<ClusterState> state = ClusterState.ifUp(home).filter(ClusterState::temporary);
                if (state.isPresent()) {
                    change.apply(state.get());
                }
            }
            return true;
        });
    }
}
