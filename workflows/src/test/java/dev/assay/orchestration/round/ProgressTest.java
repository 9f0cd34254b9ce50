package dev.assay.orchestration.round;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.workflow.Examples;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.RoundRecord;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.RoundStatus;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What only a job of thousands of rounds, or of several rollbacks, would show. */
class ProgressTest {
    private static final HostName HOST = new HostName("a");

    @Test
    void longJobKeepsEveryRoundButOnlyTheLatestDetails() {
        List<RoundStatus.Included> thousand = Collections.nCopies(1_000, new RoundStatus.Included(0, HOST, 0));

        List<RoundStatus> rounds = after(Collections.nCopies(6, thousand)).rounds();

        assertThat(rounds).map(RoundStatus::round).containsExactly(1, 2, 3, 4, 5, 6);
        assertThat(rounds).map(RoundStatus::details).containsExactly(0, 0, 1_000, 1_000, 1_000, 1_000);
    }

    @Test
    void shardsThatWereLeftOutForLongestComeFirst() {
        Progress progress = after(List.of(including(0, 1), including(0, 3)));

        assertThat(progress.byNeglect(List.of(0, 1, 2, 3))).containsExactly(2, 1, 0, 3);
    }

    @Test
    void goingBackRestoresTheWeightsAndForgetsTheLaterRounds() {
        List<List<RoundStatus.Included>> rounds = Collections.nCopies(4, including(0));
        Progress progress = after(rounds);

        assertThat(progress.weightsAfter(2)).isEqualTo(weights(2));
        assertThat(progress.before(progress.lineage().record(3))).isEqualTo(after(rounds.subList(0, 2)));
    }

    @Test
    void goingBackIntoAStoredPageCutsItShortAndDropsTheLaterOnes() {
        Lineage lineage = new Lineage(
                List.of(page(1, 10), page(11, 20), page(21, 30)), List.of(new RoundRecord(31, weights(30), List.of())));

        assertThat(lineage.before(15)).isEqualTo(new Lineage(List.of(page(1, 10), page(11, 14)), List.of()));
        assertThat(lineage.before(11).pages()).containsExactly(page(1, 10));
    }

    private static Progress after(List<List<RoundStatus.Included>> rounds) {
        Progress progress = Progress.start(weights(0));
        for (List<RoundStatus.Included> included : rounds) {
            int round = progress.round() + 1;
            var status = new RoundStatus(
                    round, weights(round).sha256(), null, 1, 1, 1, 1, 1, Map.of(), Coverage.FULL, included, null);
            progress = progress.next(weights(round), status, List.of());
        }
        return progress;
    }

    private static List<RoundStatus.Included> including(int... shards) {
        return IntStream.of(shards)
                .mapToObj(shard -> new RoundStatus.Included(shard, HOST, 0))
                .toList();
    }

    private static Weights weights(int round) {
        return new Weights(Examples.UPLOAD, Examples.hash("round " + round));
    }

    private static Lineage.Page page(int first, int last) {
        return new Lineage.Page(first, last, Examples.UPLOAD);
    }
}
