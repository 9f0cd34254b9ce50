package dev.assay.cli.doctor;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.assay.workflow.message.Text;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How one thing that Assay uses stands on this machine. The detail says what was found, or the way out. */
public record Finding(String name, Status status, String detail) {
    public enum Status {
        OK,
        /** Assay works without it, but can do less. */
        MISSING,
        /** It stops jobs from running. */
        BROKEN;

        @JsonValue
        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Finding ok(String name, String detail) {
        return new Finding(name, Status.OK, Text.harmless(detail));
    }

    static Finding missing(String name, String detail) {
        return new Finding(name, Status.MISSING, Text.harmless(detail));
    }

    static Finding broken(String name, @Nullable String detail) {
        return new Finding(name, Status.BROKEN, Text.harmless(detail));
    }
}
