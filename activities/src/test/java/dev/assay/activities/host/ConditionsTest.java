package dev.assay.activities.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Offer;
import dev.assay.workflow.message.JobKey;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConditionsTest {
    private static final Conditions CONDITIONS = new Conditions(1_000, 2.5, List.of());

    @Test
    void offerAtBothLimitsIsWanted() {
        assertThat(CONDITIONS.objection(offer(1_000, 2.5))).isEmpty();
    }

    @Test
    void objectionNamesTheOptionThatTheOfferMisses() {
        assertThat(CONDITIONS.objection(offer(1_001, 2.5)).orElseThrow()).contains("1001", "--max-model-size");
        assertThat(CONDITIONS.objection(offer(1_000, 2.4)).orElseThrow()).contains("2.4", "--min-price");
    }

    @Test
    void withoutConditionsAnyUnpaidOfferIsWanted() {
        assertThat(Conditions.NONE.objection(offer(Long.MAX_VALUE, 0))).isEmpty();
    }

    private static Offer offer(long modelBytes, double price) {
        return new Offer(new Lease(new JobKey("job", "run"), 1, modelBytes), "layers", null, price);
    }
}
