package dev.assay.client.connection;

import dev.assay.client.console.ClientException;
import dev.assay.client.home.ClusterState;
import dev.assay.client.home.Home;
import dev.assay.orchestration.payload.Converter;
import dev.assay.store.BlobStore;
import dev.assay.store.StoreService;
import dev.assay.temporal.connection.TemporalConnection;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where Temporal and the store are. {@code TEMPORAL_ADDRESS} comes first, then a running local cluster, then a profile. */
public record Endpoints(@Nullable String localTemporal, String storeLocation) {
    public static Endpoints of(ClusterState cluster, Home home) {
        return new Endpoints(cluster.temporalAddress(), cluster.storeLocation(home));
    }

    /** The server that the environment names, if that and not the local cluster is meant. */
    public static Optional<Endpoints> elsewhere(Home home) throws IOException {
        Map<String, String> environment = System.getenv();
        Optional<ClusterState> local = ClusterState.ifUp(home);
        boolean named = !environment.getOrDefault("TEMPORAL_ADDRESS", "").isEmpty();
        if (!named && (local.isPresent() || !settings(() -> TemporalConnection.isConfigured(environment)))) {
            return Optional.empty();
        }
        String usual = local.map(cluster -> cluster.storeLocation(home)).orElse(home.storeFolder());
        String store = environment.getOrDefault("ASSAY_STORE", "");
        return Optional.of(new Endpoints(null, store.isEmpty() ? usual : store));
    }

    /** For a coordinator in the foreground, which may name a store of its own. */
    public static Endpoints toServe(Home home, @Nullable String store) throws IOException {
        Optional<Endpoints> local = ClusterState.ifUp(home).map(cluster -> of(cluster, home));
        Endpoints found = elsewhere(home)
                .or(() -> local)
                .orElseThrow(() -> ClientException.badInput(
                        "there is no Temporal server to work for. Run 'assay up', or set TEMPORAL_ADDRESS."));
        return store == null ? found : new Endpoints(found.localTemporal(), store);
    }

    public TemporalConnection connect(String role) {
        ClassPreloader.await();
        String identity = role + "@" + ProcessHandle.current().pid();
        return localTemporal == null
                ? settings(() -> TemporalConnection.fromEnvironment(System.getenv(), Converter.JSON, identity))
                : TemporalConnection.local(localTemporal, Converter.JSON, identity);
    }

    public BlobStore store() {
        try {
            return BlobStore.open(storeLocation);
        } catch (IllegalArgumentException e) {
            if (StoreService.at(storeLocation).isPresent()) {
                throw ClientException.badInput(
                        "cannot use " + Text.harmless(storeLocation) + ": " + e.getMessage() + ".");
            }
            throw ClientException.badInput("ASSAY_STORE must be a folder or a URL such as http://127.0.0.1:5001 or "
                    + StoreService.forms() + ", not '" + Text.harmless(storeLocation) + "'.");
        }
    }

    private static <T> T settings(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (IllegalArgumentException e) {
            throw ClientException.badInput(Text.harmless(e.getMessage()));
        }
    }
}
