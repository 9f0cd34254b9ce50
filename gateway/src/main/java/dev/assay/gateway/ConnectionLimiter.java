package dev.assay.gateway;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.assay.crypto.Sha256;
import dev.assay.gateway.wire.GatewayLimits;
import io.grpc.Attributes;
import io.grpc.Grpc;
import io.grpc.ServerTransportFilter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Bounds the open connections: of each key, and of keys that no host on record has yet called with. */
final class ConnectionLimiter extends ServerTransportFilter {
    private static final Attributes.Key<Link> LINK = Attributes.Key.create("assay-link");

    private final Multiset<Sha256> byKey = HashMultiset.create();
    private final Multiset<InetAddress> strangers = HashMultiset.create();
    private final Set<Sha256> known = new HashSet<>();

    private static final class Link {
        final Sha256 key;
        final InetAddress address;
        boolean isStranger;

        Link(Sha256 key, InetAddress address) {
            this.key = key;
            this.address = address;
        }
    }

    /** To throw closes the connection. */
    @Override
    public Attributes transportReady(Attributes transport) {
        var from = (InetSocketAddress) requireNonNull(transport.get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
        return transport.toBuilder()
                .set(LINK, admit(new Link(CallGuard.certificate(transport), from.getAddress())))
                .build();
    }

    @Override
    public synchronized void transportTerminated(@Nullable Attributes transport) {
        Link link = transport == null ? null : transport.get(LINK);
        if (link != null) {
            byKey.remove(link.key);
            settle(link);
        }
    }

    /** For a connection on which a host on record has called. */
    synchronized void recognise(Attributes transport) {
        Link link = requireNonNull(transport.get(LINK));
        known.add(link.key);
        settle(link);
    }

    private synchronized Link admit(Link link) {
        link.isStranger = !known.contains(link.key);
        if (byKey.count(link.key) >= GatewayLimits.CONNECTIONS_OF_A_KEY
                || (link.isStranger
                        && (strangers.count(link.address) >= GatewayLimits.NEW_CONNECTIONS_OF_AN_ADDRESS
                                || strangers.size() >= GatewayLimits.NEW_CONNECTIONS))) {
            throw Calls.exhausted("too many connections");
        }
        byKey.add(link.key);
        if (link.isStranger) {
            strangers.add(link.address);
        }
        return link;
    }

    private void settle(Link link) {
        if (link.isStranger) {
            link.isStranger = false;
            strangers.remove(link.address);
        }
    }
}
