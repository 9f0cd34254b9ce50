package dev.assay.workflow.message;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Optional;
import java.util.regex.Pattern;

/** A host's name. It is safe as part of a file name, a queue name or a line of text. */
public record HostName(@JsonValue String value) implements Comparable<HostName> {
    private static final Pattern VALID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,62}");

    private static final String QUEUE_PREFIX = "assay-host-";

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public HostName {
        if (value == null || !VALID.matcher(value).matches()) {
            throw new IllegalArgumentException("a host's name is up to 63 letters, digits, dots, dashes and "
                    + "underscores, starting with a letter or digit, not '" + Text.harmless(value) + "'");
        }
    }

    /** The queue that this host alone polls. */
    public String queue() {
        return QUEUE_PREFIX + value;
    }

    /** The host whose queue this is, if it is a host's. */
    public static Optional<HostName> ofQueue(String queue) {
        return queue.startsWith(QUEUE_PREFIX)
                ? Optional.of(new HostName(queue.substring(QUEUE_PREFIX.length())))
                : Optional.empty();
    }

    @Override
    public int compareTo(HostName other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}
