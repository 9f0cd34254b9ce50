package dev.assay.orchestration.protocol1;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.owner.RoundRecord;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The records of all finished rounds. The older ones lie in the store, and are loaded only after a conviction. */
record LineageV1(List<Page> pages, List<RoundRecord> recent) {
    private static final int ENTRIES_PER_PAGE = 200;

    /** Stored records. Those after {@code lastRound} were undone by a rollback. */
    record Page(int firstRound, int lastRound, Sealed records) {
        List<RoundRecord> load() {
            return Stubs.owner("rounds " + firstRound + " to " + lastRound).loadRounds(records).stream()
                    .filter(record -> record.round() <= lastRound)
                    .toList();
        }
    }

    /** The earliest round after the given one that passes the test. */
    Optional<RoundRecord> first(int after, Predicate<RoundRecord> wanted) {
        Predicate<RoundRecord> test = record -> record.round() > after && wanted.test(record);
        for (Page page : pages.stream().filter(page -> page.lastRound() > after).toList()) {
            Optional<RoundRecord> found = page.load().stream().filter(test).findFirst();
            if (found.isPresent()) {
                return found;
            }
        }
        return recent.stream().filter(test).findFirst();
    }

    RoundRecord record(int round) {
        return first(round - 1, record -> true).orElseThrow();
    }

    Optional<RoundRecord> last() {
        List<RoundRecord> latest = recent.isEmpty() && !pages.isEmpty()
                ? pages.get(pages.size() - 1).load()
                : recent;
        return latest.stream().reduce((earlier, later) -> later);
    }

    LineageV1 plus(RoundRecord record) {
        return new LineageV1(
                pages, Stream.concat(recent.stream(), Stream.of(record)).toList());
    }

    LineageV1 before(int round) {
        return new LineageV1(
                pages.stream()
                        .filter(page -> page.firstRound() < round)
                        .map(page -> new Page(page.firstRound(), Math.min(page.lastRound(), round - 1), page.records()))
                        .toList(),
                recent.stream().filter(record -> record.round() < round).toList());
    }

    LineageV1 compacted() {
        if (recent.stream().mapToInt(record -> 1 + record.work().size()).sum() < ENTRIES_PER_PAGE) {
            return this;
        }
        int first = recent.get(0).round();
        int last = recent.get(recent.size() - 1).round();
        Page page = new Page(
                first, last, Stubs.owner("rounds " + first + " to " + last).storeRounds(recent));
        return new LineageV1(Stream.concat(pages.stream(), Stream.of(page)).toList(), List.of());
    }
}
