package dev.assay.workflow.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class MedianRuleTest {
    @Test
    void worseHalfIsStoppedOnceThereIsEnoughToCompare() {
        assertThat(MedianRule.worse(Map.of("a", 1.0, "b", 2.0), 6)).isEmpty();
        assertThat(MedianRule.worse(Map.of("a", 1.0, "b", 2.0), 2)).containsExactly("b");
        assertThat(MedianRule.worse(Map.of("a", 3.0, "b", 2.0, "c", 1.0), 6)).containsExactly("a");
        assertThat(MedianRule.worse(Map.of("a", 4.0, "b", 3.0, "c", 2.0, "d", 1.0), 6))
                .containsExactly("a", "b");
        assertThat(MedianRule.worse(Map.of("a", 1.0, "b", 1.0, "c", 1.0), 3)).isEmpty();
    }
}
