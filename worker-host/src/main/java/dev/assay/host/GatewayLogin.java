package dev.assay.host;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import dev.assay.activities.host.LeaseSlot;
import dev.assay.gateway.wire.GatewayApi;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.gateway.wire.Invitation;
import dev.assay.gateway.wire.Refusal;
import dev.assay.site.ResidentData;
import dev.assay.workflow.host.Announcement;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How a host gets in: it greets the gateway, joins first if it has to, announces its datasets, and finds its open tasks. */
final class GatewayLogin {
    private final HostSettings settings;
    private final GatewayLink link;
    private final RemoteStore store;
    private final OpenTasks open;
    private final LeaseSlot slot;
    // Reading the datasets is slow, and a host tries again and again while the gateway is away.
    private final Supplier<Announcement> announcement;

    GatewayLogin(
            HostSettings settings,
            GatewayLink link,
            RemoteStore store,
            OpenTasks open,
            LeaseSlot slot,
            ResidentData data) {
        this.announcement = Suppliers.memoize(data::announcement);
        this.slot = slot;
        this.settings = settings;
        this.link = link;
        this.store = store;
        this.open = open;
    }

    GatewayApi.Welcome enter(@Nullable Invitation invitation) throws IOException {
        Announcement held = announcement.get();
        try {
            GatewayApi.Welcome welcome = greet(invitation);
            // At once: the invitation is used up, whatever fails next.
            if (settings.remembered()) {
                new Membership(settings.name(), settings.gateway(), settings.certificate()).write(settings.folder());
            }
            link.announce(held);
            store.meet(welcome);
            open.recover(link.client()).forEach(slot::resume);
            return welcome;
        } catch (StatusRuntimeException e) {
            if (Refusal.in(e.getTrailers()).isPresent()) {
                throw new JoinException(e);
            }
            if (Throwables.getCausalChain(e).stream().anyMatch(CertificateException.class::isInstance)) {
                throw new JoinException(
                        "what answers at " + settings.gateway()
                                + " is not the owner's gateway: it shows another certificate. Check the address with the owner.",
                        false);
            }
            throw e;
        }
    }

    /** A host that is known leaves its invitation alone, so the same command line serves for every restart. */
    private GatewayApi.Welcome greet(@Nullable Invitation invitation) {
        try {
            return link.greet();
        } catch (StatusRuntimeException turnedAway) {
            Refusal why = Refusal.in(turnedAway.getTrailers()).orElse(null);
            if (invitation == null || (why != Refusal.UNKNOWN && why != Refusal.REVOKED)) {
                throw turnedAway;
            }
            try {
                link.join(invitation);
            } catch (StatusRuntimeException e) {
                throw why == Refusal.REVOKED && Refusal.in(e.getTrailers()).isPresent() ? turnedAway : e;
            }
            return link.greet();
        }
    }
}
