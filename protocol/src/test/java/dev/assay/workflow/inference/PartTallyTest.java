package dev.assay.workflow.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.CryptoException;
import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.Examples;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.HostName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PartTallyTest {
    private static final HostName A = new HostName("a");
    private static final HostName B = new HostName("b");
    private static final HostName C = new HostName("c");
    private static final Set<HostName> ALL = Set.of(A, B, C);
    private static final PartResult TRUE = new PartResult(Examples.hash("true"), Examples.UPLOAD);
    private static final PartResult FALSE = new PartResult(Examples.hash("false"), Examples.UPLOAD);

    private final PartTally tally = new PartTally(new Part(0, 0, 10), 2);

    @Test
    void partIsFilledByDifferentHostsThatMatchAndPassTheSpotCheck() {
        tally.answer(A, TRUE);
        tally.answer(A, TRUE);
        assertThat(tally.need(ALL)).isEqualTo(PartTally.Need.ANSWERS);
        assertThat(tally.wouldTake(A)).isFalse();
        tally.answer(B, TRUE);
        assertThat(tally.need(ALL)).isEqualTo(PartTally.Need.SPOT_CHECK);
        assertThat(tally.winners()).isEmpty();

        tally.passedSpotCheck(TRUE.sha256());
        tally.answer(C, TRUE);
        assertThat(tally.winners()).containsExactly(A, B);
    }

    @Test
    void onlyTheRefereeTellsWhoLiedEvenAgainstAMajority() {
        tally.answer(A, FALSE);
        tally.answer(B, FALSE);
        tally.answer(C, TRUE);
        tally.passedSpotCheck(FALSE.sha256());
        assertThat(tally.need(ALL)).isEqualTo(PartTally.Need.REFEREE);
        assertThat(tally.liars()).isEmpty();

        tally.rule(TRUE);
        assertThat(tally.liars()).containsExactly(A, B);
        assertThat(tally.winners()).containsExactly(C);
    }

    @Test
    void convictionReopensAPartAndTheRefereeStandsInIfNoHostIsLeftToAsk() {
        tally.answer(A, TRUE);
        tally.answer(B, TRUE);
        tally.passedSpotCheck(TRUE.sha256());
        tally.strike(B);

        assertThat(tally.need(Set.of(A, C))).isEqualTo(PartTally.Need.ANSWERS);
        assertThat(tally.need(Set.of(A))).isEqualTo(PartTally.Need.REFEREE);
    }

    @Test
    void rewardIsSharedByRowsAndNeverOverdrawn() {
        tally.answer(A, TRUE);
        tally.answer(B, TRUE);
        tally.rule(TRUE);
        PartTally alone = new PartTally(new Part(1, 10, 20), 2);
        alone.answer(A, TRUE);
        alone.rule(TRUE);
        PartTally open = new PartTally(new Part(2, 30, 10), 2);
        open.answer(C, TRUE);
        List<PartTally> parts = List.of(tally, alone, open);

        assertThat(Rewards.share(100, parts)).isEqualTo(Map.of(A, 62L, B, 12L));
        assertThat(Rewards.share(Funding.MOST_CREDITS, parts)).containsEntry(B, Funding.MOST_CREDITS / 8);
    }

    @Test
    void signatureHoldsForOneHostRequestPartAndResult() {
        Identity host = Identity.generate();
        PublicIdentity keys = host.publicIdentity();
        Sha256 request = Examples.hash("request");
        SignedResult signed = SignedResult.sign(host, request, tally.part(), TRUE);

        assertThat(signed.verify(keys, request, tally.part())).isEqualTo(TRUE);
        assertThatThrownBy(() -> signed.verify(Identity.generate().publicIdentity(), request, tally.part()))
                .isInstanceOf(CryptoException.class);
        assertThatThrownBy(() -> signed.verify(keys, Examples.hash("other"), tally.part()))
                .isInstanceOf(CryptoException.class);
        assertThatThrownBy(() -> signed.verify(keys, request, new Part(1, 10, 10)))
                .isInstanceOf(CryptoException.class);
        assertThatThrownBy(() -> new SignedResult(FALSE, signed.signature()).verify(keys, request, tally.part()))
                .isInstanceOf(CryptoException.class);
    }
}
