package dev.assay.client.home;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.store.StoreService;
import dev.assay.workflow.message.Text;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a local cluster is asked to be.
 *
 * @param store missing for the one that the home used last, or else the best that can be had
 * @param numerics missing for those that the home used last, on which its running jobs depend
 * @param metrics whether the coordinator and the hosts serve metrics
 */
public record ClusterShape(
        int hosts,
        List<Drill> drills,
        @Nullable Store store,
        @Nullable Numerics numerics,
        boolean metrics) {
    public static final int DEFAULT_HOSTS = 2;

    /** The cluster's own Kubo node or folder, or a {@link StoreService}. */
    public record Store(@JsonValue String name) {
        public static final Store IPFS = new Store("ipfs");
        public static final Store DIR = new Store("dir");

        /** Throws {@link IllegalArgumentException} for a name that is none of those. */
        @JsonCreator
        public static Store named(String name) {
            Store store = new Store(StoreService.at(name).isPresent() ? name : name.toLowerCase(Locale.ROOT));
            if (!store.isService() && !List.of(IPFS, DIR).contains(store)) {
                throw new IllegalArgumentException(
                        "expected ipfs, dir or " + StoreService.forms() + ", found '" + Text.harmless(name) + "'");
            }
            return store;
        }

        /** Whether the store is there already, and no part of the cluster. */
        public boolean isService() {
            return StoreService.at(name).isPresent();
        }

        @Override
        public String toString() {
            return name;
        }
    }

    public static ClusterShape withHosts(int hosts) {
        return new ClusterShape(hosts, List.of(), null, null, false);
    }
}
