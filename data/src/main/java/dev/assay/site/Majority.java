package dev.assay.site;

import dev.assay.dataset.InvalidDataException;
import dev.assay.workflow.message.HostName;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** Holds each site to what most sites say. */
final class Majority {
    private Majority() {}

    /** The most common value, and among equally common ones the first. */
    static <T> T of(Collection<T> values) {
        Map<T, Integer> votes = new LinkedHashMap<>();
        values.forEach(value -> votes.merge(value, 1, Integer::sum));
        int most = Collections.max(votes.values());
        return votes.entrySet().stream()
                .filter(entry -> entry.getValue() == most)
                .findFirst()
                .orElseThrow()
                .getKey();
    }

    /**
     * Refuses the first site that differs from the majority.
     *
     * @param trait words that follow a host's name, such as "has no column 'age'"
     */
    static <T> void requireAlike(SortedMap<HostName, T> sites, Function<T, String> trait, String wayOut) {
        SortedMap<HostName, String> traits = new TreeMap<>();
        sites.forEach((host, site) -> traits.put(host, trait.apply(site)));
        String usual = of(traits.values());
        List<HostName> agreeing = traits.keySet().stream()
                .filter(host -> usual.equals(traits.get(host)))
                .toList();
        traits.forEach((host, own) -> {
            if (!own.equals(usual)) {
                throw new InvalidDataException("the sites' data does not match: host " + host + " " + own + ", but "
                        + agreeing.get(0) + (agreeing.size() > 1 ? ", like " + (agreeing.size() - 1) + " more, " : " ")
                        + usual + ". " + wayOut + " Or leave " + host + " out with hosts.only.");
            }
        });
    }
}
