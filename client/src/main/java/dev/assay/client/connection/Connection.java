package dev.assay.client.connection;

import static java.util.Objects.requireNonNull;

import dev.assay.activities.registry.HostDirectory;
import dev.assay.activities.registry.JobDirectory;
import dev.assay.activities.registry.RequestDirectory;
import dev.assay.client.console.ClientException;
import dev.assay.client.home.ClusterState;
import dev.assay.client.home.Home;
import dev.assay.crypto.Identity;
import dev.assay.store.Vault;
import dev.assay.temporal.connection.TemporalConnection;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.HostName;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The way to the owner's cluster: Temporal, and the store under the owner's key. */
public class Connection implements AutoCloseable {
    private final @Nullable TemporalConnection temporal;
    private final WorkflowClient client;
    private final Identity owner;
    private final Vault vault;

    protected Connection(Home home, Endpoints endpoints) throws IOException {
        this.owner = home.owner();
        this.vault = new Vault(endpoints.store(), owner);
        this.temporal = endpoints.connect("assay");
        this.client = temporal.client();
    }

    /** Over a client that its caller closes. */
    public Connection(WorkflowClient client, Identity owner, Vault vault) {
        this.temporal = null;
        this.client = client;
        this.owner = owner;
        this.vault = vault;
    }

    /** For a program that starts and stops nothing. */
    public static Connection toRunning(Home home) throws IOException {
        Endpoints endpoints = Endpoints.elsewhere(home).orElse(null);
        if (endpoints == null) {
            // A cluster that a command started for itself would end with that command.
            ClusterState state = ClusterState.ifUp(home)
                    .filter(found -> !found.temporary())
                    .orElseThrow(() -> ClientException.failed(
                            "no cluster is up in " + home.root() + ". Run 'assay up', or set TEMPORAL_ADDRESS."));
            state.requireServing();
            endpoints = Endpoints.of(state, home);
        }
        Connection connection = new Connection(home, endpoints);
        connection.requireReachable();
        return connection;
    }

    /** Closes the connection if Temporal does not answer. */
    protected final void requireReachable() throws IOException {
        try {
            requireNonNull(temporal).requireReachable(Duration.ofSeconds(10));
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    public WorkflowClient client() {
        return client;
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

    public RequestDirectory requests() {
        return new RequestDirectory(client(), vault);
    }

    public HostDirectory hosts() {
        return new HostDirectory(client(), vault);
    }

    @Override
    public void close() throws IOException {
        if (temporal != null) {
            temporal.close();
        }
    }

    /** That of a host that has joined. */
    public HostStanding standing(HostName host) {
        return hosts().standing(host)
                .orElseThrow(
                        () -> ClientException.badInput("there is no host '" + host + "'. 'assay hosts' lists them."));
    }
}
