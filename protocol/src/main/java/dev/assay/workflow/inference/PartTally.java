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
public final class PartTally {
    private final Part part;
    private final int agree;
    /** In the order in which they came. */
    private final Map<HostName, PartResult> answers = new LinkedHashMap<>();

    private final Set<HostName> working = new HashSet<>();
    private @Nullable Sha256 spotChecked;
    private @Nullable PartResult ruling;

    /** What the part needs next. */
    public enum Need {
        ANSWERS,
        SPOT_CHECK,
        REFEREE,
        NOTHING
    }

    public PartTally(Part part, int agree) {
        this.part = part;
        this.agree = agree;
    }

    public Part part() {
        return part;
    }

    /** With these hosts held. The referee settles a disagreement, and stands in once no host is left to ask. */
    public Need need(Set<HostName> held) {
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

    public boolean isFilled() {
        return ruling != null
                || (answers.size() >= agree
                        && !isDisputed()
                        && result().sha256().equals(spotChecked));
    }

    public boolean isRefereed() {
        return ruling != null;
    }

    public boolean wouldTake(HostName host) {
        return !answers.containsKey(host) && !working.contains(host) && need(Set.of(host)) == Need.ANSWERS;
    }

    /** How many hosts one more would be beyond those that the part needs. */
    public int surplus() {
        return Math.max(0, answers.size() + working.size() + 1 - agree);
    }

    public void begin(HostName host) {
        working.add(host);
    }

    public void end(HostName host) {
        working.remove(host);
    }

    public void answer(HostName host, PartResult result) {
        answers.putIfAbsent(host, result);
    }

    public void passedSpotCheck(Sha256 result) {
        spotChecked = result;
    }

    public void rule(PartResult truth) {
        ruling = truth;
    }

    /** A convicted host's word counts for nothing, so a part that it helped to fill is open again. */
    public void strike(HostName host) {
        answers.remove(host);
    }

    /** The referee's, or else the first host's. */
    public PartResult result() {
        return ruling != null ? ruling : answers.values().iterator().next();
    }

    /** Only the referee's own result proves a lie. */
    public List<HostName> liars() {
        return ruling == null ? List.of() : hosts(false).toList();
    }

    /** Those who share the part's reward. */
    public List<HostName> winners() {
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
