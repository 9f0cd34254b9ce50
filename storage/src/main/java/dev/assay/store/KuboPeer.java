package dev.assay.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.message.Text;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Collectors;

/** A Kubo node as it deals with other nodes. */
public final class KuboPeer {
    private final KuboStore store;
    private final KuboRpc rpc;

    public KuboPeer(KuboStore store) {
        this.store = store;
        this.rpc = store.rpc();
    }

    /** Where other nodes can reach it; empty if it listens for none. */
    public List<String> addresses() {
        try {
            return rpc.call("id", null, TransferTimeout.DEFAULT.base(), KuboRpc.Reply::document)
                    .path("Addresses")
                    .valueStream()
                    .map(JsonNode::asText)
                    .toList();
        } catch (KuboRpc.Refusal e) {
            throw rpc.unavailable("does not say who it is: " + e.reason(), e);
        }
    }

    /** Connects to the node with these addresses, unless it is connected, and has Kubo keep that connection. */
    public void connect(List<String> addresses) {
        String arguments = addresses.stream()
                .map(address -> "arg=" + URLEncoder.encode(address, UTF_8))
                .collect(Collectors.joining("&"));
        try {
            for (String command : List.of("swarm/connect?", "swarm/peering/add?")) {
                rpc.call(command + arguments, null, TransferTimeout.DEFAULT.base(), KuboRpc.Reply::document);
            }
        } catch (KuboRpc.Refusal e) {
            throw rpc.unavailable("cannot reach the owner's node: " + Text.harmless(e.reason()), e);
        }
    }

    /** Adds bytes for a peer to fetch. They are not pinned, so the node's own collection frees them. */
    public BlobRef offer(ByteBuffer bytes) {
        return store.add(bytes, false);
    }

    /** As {@link BlobStore#read}, but what the node lacks it asks its peers for. */
    public ByteBuffer fetch(BlobRef blob) {
        return store.cat(blob, false);
    }
}
