package dev.assay.gateway.wire;

import com.google.common.net.HostAndPort;
import dev.assay.workflow.message.Text;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the addresses that users give. */
public final class Addresses {
    private static final Pattern HOST = Pattern.compile("[A-Za-z0-9._:-]{1,253}");

    private Addresses() {}

    /** Reads {@code host:port}, or throws {@link IllegalArgumentException} with the way out. */
    public static HostAndPort parse(@Nullable String text) {
        try {
            HostAndPort address =
                    HostAndPort.fromString(Objects.toString(text, "")).requireBracketsForIPv6();
            if (address.getPortOrDefault(0) > 0
                    && HOST.matcher(address.getHost()).matches()) {
                return address;
            }
        } catch (IllegalArgumentException e) {
            // Refused below, in the same words as a missing port.
        }
        throw new IllegalArgumentException(
                "expected HOST:PORT, such as 192.0.2.7:7243, found '" + Text.harmless(text) + "'");
    }

    /** Whether it stands for every address of a machine, so that nobody can call it. */
    public static boolean isWildcard(HostAndPort address) {
        return address.getHost().equals("0.0.0.0") || address.getHost().equals("::");
    }
}
