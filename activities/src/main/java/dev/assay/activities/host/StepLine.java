package dev.assay.activities.host;

import dev.assay.executor.SegmentReport;
import dev.assay.workflow.work.ShardRound;
import java.util.Locale;
import java.util.Optional;

/** Says how a shard-round's training is going, at the end of each segment. */
final class StepLine {
    private final ShardRound work;
    private final long startedNanos = System.nanoTime();
    private long tokens;

    StepLine(ShardRound work) {
        this.work = work;
    }

    String after(int boundary, Optional<SegmentReport> segment) {
        StringBuilder line = new StringBuilder("step " + work.stepsBefore(boundary) + "/" + work.steps());
        segment.ifPresent(report -> {
            line.append(String.format(Locale.ROOT, ", training loss %.3f", report.loss()));
            tokens += report.tokens();
        });
        if (tokens > 0) {
            line.append(", ")
                    .append(Math.round(1e9 * (double) tokens / (double) (System.nanoTime() - startedNanos)))
                    .append(" tokens/s");
        }
        return line.toString();
    }
}
