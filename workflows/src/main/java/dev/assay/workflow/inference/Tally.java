package dev.assay.workflow.inference;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.HostName;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The answers for one part, and the rule by which they fill it. */
final class Tally {
    private final Part part;
    private final int agree;
    /** In the order in which they came. */
    private final Map<HostName, PartResult> answers = new LinkedHashMap<>();

    private final Set<HostName> working = new HashSet<>();
    private @Nullable Sha256 spotChecked;
    private @Nullable PartResult ruling;

    /** What the part needs next. */
    enum Need {
        ANSWERS,
        SPOT_CHECK,
        REFEREE,
        NOTHING
    }

    Tally(Part part, int agree) {
        this.part = part;
        this.agree = agree;
    }

    Part part() {
        return part;
    }

    /** With these hosts held. The referee settles a disagreement, and stands in once no host is left to ask. */
    Need need(Set<HostName> held) {
        if (isFilled()) {
            return Need.NOTHING;
        }
        if (isDisputed()) {
            return Need.REFEREE;
        }
        if (answers.size() >= agree) {
            return Need.SPOT_CHECK;
        }
        return answers.keySet().containsAll(held) ? Need.REFEREE : Need.ANSWERS;
    }

    boolean isFilled() {
        return ruling != null
                || (answers.size() >= agree
                        && !isDisputed()
                        && result().sha256().equals(spotChecked));
    }

    boolean isRefereed() {
        return ruling != null;
    }

    boolean wouldTake(HostName host) {
        return !answers.containsKey(host) && !working.contains(host) && need(Set.of(host)) == Need.ANSWERS;
    }

    /** How many hosts one more would be beyond those that the part needs. */
    int surplus() {
        return Math.max(0, answers.size() + working.size() + 1 - agree);
    }

    void begin(HostName host) {
        working.add(host);
    }

    void end(HostName host) {
        working.remove(host);
    }

    void answer(HostName host, PartResult result) {
        answers.putIfAbsent(host, result);
    }

    void passedSpotCheck(Sha256 result) {
        spotChecked = result;
    }

    void rule(PartResult truth) {
        ruling = truth;
    }

    /** A convicted host's word counts for nothing, so a part that it helped to fill is open again. */
    void strike(HostName host) {
        answers.remove(host);
    }

    /** The referee's, or else the first host's. */
    PartResult result() {
        return ruling != null ? ruling : answers.values().iterator().next();
    }

    /** Only the referee's own result proves a lie. */
    List<HostName> liars() {
        return ruling == null ? List.of() : hosts(false).toList();
    }

    /** Those who share the part's reward. */
    List<HostName> winners() {
        return isFilled() ? hosts(true).limit(agree).toList() : List.of();
    }

    private Stream<HostName> hosts(boolean matching) {
        return answers.entrySet().stream()
                .filter(answer -> answer.getValue().sha256().equals(result().sha256()) == matching)
                .map(Map.Entry::getKey);
    }

    private boolean isDisputed() {
        return answers.values().stream().map(PartResult::sha256).distinct().count() > 1;
    }
}
