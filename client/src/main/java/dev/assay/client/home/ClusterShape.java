package dev.assay.client.home;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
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

    /** The two kinds of blob store. */
    public enum Store {
        IPFS,
        DIR;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static ClusterShape withHosts(int hosts) {
        return new ClusterShape(hosts, List.of(), null, null, false);
    }
}
