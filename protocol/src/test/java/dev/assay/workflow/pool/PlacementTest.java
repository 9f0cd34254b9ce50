package dev.assay.workflow.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.workflow.message.HostName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private static final List<HostName> HOSTS =
            Stream.of("a", "b", "c", "d", "e").map(HostName::new).toList();
    private static final HostName A = HOSTS.get(0);
    private static final HostName B = HOSTS.get(1);

    @Test
    void newShardsAreDealtInTurn() {
        Placement placement = new Placement(Map.of());
        placement.spread(3, List.of(A, B), host -> 1);
        assertThat(placement.save()).isEqualTo(Map.of(0, A, 1, B, 2, A));
    }

    @Test
    void fasterHostTakesMoreShardsAndAVerySlowOneNone() {
        Placement placement = new Placement(Map.of());
        placement.spread(8, List.of(A, B), host -> 1);

        placement.spread(8, List.of(A, B), host -> host.equals(A) ? 3 : 1);
        assertThat(placement.load(A)).isEqualTo(2);
        placement.spread(8, List.of(A, B), host -> host.equals(A) ? 10 : 1);
        assertThat(placement.load(B)).isEqualTo(8);
    }

    @Test
    void withNoHostNothingIsPlaced() {
        Placement placement = new Placement(Map.of());
        placement.spread(3, List.of(), host -> 1);
        assertThat(placement.home(0)).isNull();
    }

    @Test
    void newcomerTakesItsShareAndTheRestStay() {
        Placement placement = new Placement(Map.of(0, A, 1, A, 2, A, 3, A, 4, A));
        placement.spread(5, List.of(A, B), host -> 1);
        assertThat(placement.save().values()).containsExactlyInAnyOrder(A, A, A, B, B);
    }

    @Test
    void shardOfAHostThatIsGoneWaitsToBeMoved() {
        Placement placement = new Placement(Map.of(0, A, 1, A, 2, A));
        placement.spread(3, List.of(B), host -> 1);
        assertThat(placement.load(A)).isEqualTo(3);
        placement.move(1, B);
        assertThat(placement.save()).isEqualTo(Map.of(0, A, 1, B, 2, A));
    }

    @Test
    void anyStartEndsEvenAndThenStaysPut() {
        Random random = new Random(1);
        for (int trial = 0; trial < 1_000; trial++) {
            int shards = 1 + random.nextInt(20);
            List<HostName> hosts = new ArrayList<>(HOSTS.subList(0, 1 + random.nextInt(5)));
            int occupied = 1 + random.nextInt(hosts.size());
            Map<Integer, HostName> homes = new HashMap<>();
            if (trial % 4 > 0) {
                IntStream.range(0, shards).forEach(shard -> homes.put(shard, hosts.get(random.nextInt(occupied))));
            }
            Placement placement = new Placement(homes);
            placement.spread(shards, hosts, host -> 1);
            Map<Integer, HostName> even = placement.save();
            assertThat(even).hasSize(shards);
            for (HostName host : hosts) {
                assertThat(Collections.frequency(even.values(), host))
                        .as("from %s", homes)
                        .isBetween(shards / hosts.size(), (shards + hosts.size() - 1) / hosts.size());
            }

            Collections.shuffle(hosts, random);
            placement.spread(shards, hosts, host -> 1);
            assertThat(placement.save()).isEqualTo(even);
        }
    }
}
