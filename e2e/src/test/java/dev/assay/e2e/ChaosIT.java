package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.bench.Chaos;
import dev.assay.bench.ScratchHome;
import dev.assay.temporal.testing.RealPrograms;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 8, unit = TimeUnit.MINUTES)
@Order(Integer.MAX_VALUE - 1)
class ChaosIT {
    @Test
    void everyJobEndsWithTheCleanHashWhicheverProcessIsKilled() throws Exception {
        var unusedUnlessMissing = List.of(RealPrograms.temporal(), RealPrograms.ipfs());
        try (ScratchHome assay = new ScratchHome(RealCluster.ROOT)) {
            Chaos.Report report = Chaos.run(assay, 1, 5, 10);

            assertThat(report.wrong()).isEmpty();
            assertThat(report.byRole()).containsOnlyKeys("temporal", "ipfs", "coordinator", "host");
        }
    }
}
