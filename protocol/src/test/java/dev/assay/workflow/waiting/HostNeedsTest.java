package dev.assay.workflow.waiting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.workflow.host.Presence;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HostNeedsTest {
    private static final HostName A = new HostName("a");
    private static final HostNeeds JOB =
            new HostNeeds(new JobKey("job", "run"), "pytorch", "cpu", 100, 5, 8, List.of(), false);
    private static final Presence.Allowed ALL = new Presence.Allowed(List.of("pytorch"), "cpu", 8, 100, 5);

    @Test
    void eachOptionThatKeepsAHostAwayIsNamed() {
        assertThat(words(new Presence.Allowed(List.of("djl"), "cpu", 8, 100, 5)))
                .contains("--executors pytorch");
        assertThat(words(new Presence.Allowed(List.of("pytorch"), "cuda", 8, 100, 5)))
                .contains("--device cpu");
        assertThat(words(new Presence.Allowed(List.of("pytorch"), "cpu", 8, 99, 5)))
                .contains("--max-model-size");
        assertThat(words(new Presence.Allowed(List.of("pytorch"), "cpu", 8, 100, 5.1)))
                .contains("--min-price");
        assertThat(words(new Presence.Allowed(List.of("pytorch"), "cpu", 7, 100, 5)))
                .contains("hosts.memoryGiB");
        assertThat(words(null)).contains("too old", "--executors");
    }

    @Test
    void hostIsBusyOnlyWithAnotherJob() {
        assertThat(obstacle(Presence.State.IDLE, "job", ALL)).isEqualTo(Obstacle.NONE);
        assertThat(obstacle(Presence.State.IDLE, "other", ALL)).isEqualTo(Obstacle.BUSY);
        assertThat(obstacle(Presence.State.TRAINING, "other", null)).isEqualTo(Obstacle.BUSY);
        assertThat(obstacle(Presence.State.BLOCKED, null, ALL)).isEqualTo(Obstacle.BLOCKED);
    }

    private static String words(Presence.Allowed allowed) {
        return Waiting.of(JOB, 1, Map.of(A, obstacle(Presence.State.IDLE, null, allowed)), Set.of(), Map.of())
                .hosts()
                .get(0)
                .text();
    }

    private static Obstacle obstacle(Presence.State state, String job, Presence.Allowed allowed) {
        return JOB.obstacle(new Sighting(A, false, false, new Presence(state, job, null, "cpu", null, allowed)));
    }
}
