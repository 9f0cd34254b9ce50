package dev.assay.host;

import com.google.common.net.HostAndPort;
import dev.assay.crypto.Sha256;
import dev.assay.executor.drill.Drill;
import dev.assay.workflow.message.HostName;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What tells one host from another.
 *
 * @param folder holds its key, its checkpoints, its cache and its logs
 * @param certificate the fingerprint of the gateway's
 * @param remembered whether to keep the gateway as its {@link Membership}, for the next start
 * @param ipfs its own Kubo node's RPC address, if blobs are to go peer to peer
 * @param datasets the files that it holds for jobs with {@code data.resident}, by name
 */
public record HostSettings(
        HostName name,
        Path folder,
        HostAndPort gateway,
        Sha256 certificate,
        boolean remembered,
        @Nullable URI ipfs,
        Policy policy,
        @Nullable Drill drill,
        Map<String, Path> datasets,
        TokenPolicy tokens) {
    /** For a host with no account on a chain. */
    public HostSettings(
            HostName name,
            Path folder,
            HostAndPort gateway,
            Sha256 certificate,
            boolean remembered,
            @Nullable URI ipfs,
            Policy policy,
            @Nullable Drill drill,
            Map<String, Path> datasets) {
        this(name, folder, gateway, certificate, remembered, ipfs, policy, drill, datasets, TokenPolicy.NONE);
    }
}
