package dev.assay.site;

import static java.util.Comparator.comparing;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.assay.dataset.InvalidDataException;
import dev.assay.workflow.message.HostName;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds each site to what most sites say. */
final class Majority {
    private Majority() {}

    /** The most common of the sites' traits that are not null, and among equally common ones the first. */
    static <S, T> Optional<T> of(SortedMap<HostName, S> sites, Function<S, @Nullable T> trait) {
        Multiset<T> votes = LinkedHashMultiset.create();
        sites.values().forEach(site -> Optional.ofNullable(trait.apply(site)).ifPresent(votes::add));
        return votes.stream().max(comparing(votes::count));
    }

    /**
     * Refuses the first site that differs from the majority.
     *
     * @param trait words that follow a host's name, such as "has no column 'age'"
     */
    static <S> void requireAlike(SortedMap<HostName, S> sites, Function<S, String> trait, String wayOut) {
        String usual = of(sites, trait).orElseThrow();
        Set<HostName> agreeing = Maps.filterValues(sites, site -> usual.equals(trait.apply(site)))
                .keySet();
        sites.forEach((host, site) -> {
            if (!usual.equals(trait.apply(site))) {
                String others = agreeing.iterator().next()
                        + (agreeing.size() > 1 ? ", like " + (agreeing.size() - 1) + " more, " : " ");
                throw new InvalidDataException("the sites' data does not match: host " + host + " " + trait.apply(site)
                        + ", but " + others + usual + ". " + wayOut + " Or leave " + host + " out with hosts.only.");
            }
        });
    }

    /** Refuses names that are too many together, and points to the site with the most. */
    static <S> InvalidDataException tooMany(
            String what, int limit, SortedMap<HostName, S> sites, Function<S, List<String>> names, String wayOut) {
        HostName most = Collections.max(
                        sites.entrySet(),
                        comparing(site -> names.apply(site.getValue()).size()))
                .getKey();
        return new InvalidDataException("together the sites have more " + what + " than the limit of " + limit
                + ", and host " + most + " has the most. Group them, or " + wayOut);
    }
}
