package dev.assay.e2e.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Gives each test a cluster of its own, for what takes real activities, real training or real time. The workflows' rules
 * are tested in their own module. Shards go to hosts in the order of their names.
 */
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Execution(ExecutionMode.CONCURRENT)
abstract class ProtocolTest {
    static final String ONE_ROUND = "{'training': {'rounds': 1}}";

    @TempDir
    Path folder;

    TestCluster cluster;

    @BeforeEach
    void startCluster() throws IOException {
        cluster = new TestCluster(folder.resolve("cluster"));
    }

    @AfterEach
    void stopCluster() throws Exception {
        cluster.close();
    }
}
