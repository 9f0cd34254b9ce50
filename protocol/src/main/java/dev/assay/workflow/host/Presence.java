package dev.assay.workflow.host;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.FromHost;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a host says that it is doing. No verdict rests on it.
 *
 * @param job the id of the job that holds its slot
 * @param detail the place of its task, or who holds its device
 * @param profile of its latest calibration
 * @param allowed missing from a host of the first release
 */
public record Presence(
        State state,
        @Nullable String job,
        @Nullable String detail,
        String numerics,
        @Nullable Sha256 profile,
        @Nullable Allowed allowed)
        implements FromHost {
    /** Which offers it takes. */
    public record Allowed(
            List<String> executors,
            String device,
            long memoryBytes,
            long largestModelBytes,
            double lowestPrice,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean tokensOnly) {
        public Allowed(
                List<String> executors, String device, long memoryBytes, long largestModelBytes, double lowestPrice) {
            this(executors, device, memoryBytes, largestModelBytes, lowestPrice, false);
        }

        public Allowed {
            executors = List.copyOf(executors);
            requireNonNull(device, "device");
        }
    }

    public Presence(
            State state, @Nullable String job, @Nullable String detail, String numerics, @Nullable Sha256 profile) {
        this(state, job, detail, numerics, profile, null);
    }

    public Presence {
        requireNonNull(state, "state");
        requireNonNull(numerics, "numerics");
    }

    public enum State {
        IDLE,
        BLOCKED,
        WAITING_FOR_SLOT,
        DOWNLOADING,
        TRAINING,
        VERIFYING,
        UPLOADING,
        OFFLINE,
        BANNED;

        @JsonValue
        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
