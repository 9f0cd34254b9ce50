package dev.assay.workflow.host;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.assay.workflow.message.FromHost;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a host says that it is doing.
 *
 * @param job the id of the job that holds its slot
 */
public record Presence(State state, @Nullable String job, String numerics) implements FromHost {
    public Presence {
        requireNonNull(state, "state");
        requireNonNull(numerics, "numerics");
    }

    public enum State {
        IDLE,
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
