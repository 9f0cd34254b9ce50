package dev.assay.workflow.inference;

import dev.assay.workflow.message.HostName;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Who gets what of a reward. */
public final class Rewards {
    // Any number of winners up to RequestSpec.MOST_AGREEING divides it, so shares are exact until the end.
    private static final long SHARES_PER_ROW = 840;

    private Rewards() {}

    /** Each part is worth its share of the rows, and its winners split that evenly. A host's sum is rounded down. */
    public static Map<HostName, Long> share(long reward, List<PartTally> parts) {
        long all = SHARES_PER_ROW
                * parts.stream().mapToLong(tally -> tally.part().rows()).sum();
        Map<HostName, Long> earned = new TreeMap<>();
        for (PartTally tally : parts) {
            List<HostName> winners = tally.winners();
            winners.forEach(
                    host -> earned.merge(host, SHARES_PER_ROW * tally.part().rows() / winners.size(), Long::sum));
        }
        earned.replaceAll((host, shares) -> BigInteger.valueOf(reward)
                .multiply(BigInteger.valueOf(shares))
                .divide(BigInteger.valueOf(all))
                .longValueExact());
        earned.values().removeIf(credits -> credits == 0);
        return earned;
    }
}
