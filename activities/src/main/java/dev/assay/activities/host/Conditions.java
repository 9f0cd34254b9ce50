package dev.assay.activities.host;

import dev.assay.workflow.host.Offer;
import dev.assay.workflow.message.HostName;
import java.util.List;
import java.util.Optional;

/**
 * Which offers a host's operator wants.
 *
 * @param lowestPrice in credits for each TFLOP
 * @param rivals the hosts that it will not compete with for a request's reward
 * @param tokensOnly whether it declines jobs that do not pay on a chain
 */
public record Conditions(long largestModelBytes, double lowestPrice, List<HostName> rivals, boolean tokensOnly) {
    public static final Conditions NONE = new Conditions(Long.MAX_VALUE, 0, List.of());

    public Conditions(long largestModelBytes, double lowestPrice, List<HostName> rivals) {
        this(largestModelBytes, lowestPrice, rivals, false);
    }

    Optional<String> objection(Offer offer) {
        if (tokensOnly && offer.onChain() == null) {
            return Optional.of("it does not pay on a chain, and this host has --tokens-only");
        }
        if (offer.lease().modelBytes() > largestModelBytes) {
            return Optional.of("its model has " + offer.lease().modelBytes() + " bytes, and --max-model-size allows "
                    + largestModelBytes);
        }
        if (offer.creditsPerTflop() < lowestPrice) {
            return Optional.of("it pays " + offer.creditsPerTflop() + " credits for a TFLOP, and --min-price asks for "
                    + lowestPrice);
        }
        return Optional.empty();
    }
}
