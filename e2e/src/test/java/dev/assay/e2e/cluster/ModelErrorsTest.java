package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.audit.text.StatusText;
import dev.assay.compute.model.Engines;
import dev.assay.executor.Executor;
import dev.assay.executor.InvalidModelException;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.Numerics;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One of the model's methods at a time fails, on the coordinator and on the host alike. */
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ModelErrorsTest {
    private static final String JOB = "{'shards': 1, 'training': {'rounds': 1, 'stepsPerRound': 2}}";
    private static final String FRAMES =
            "Traceback (most recent call last):\n" + "  File \"model.py\", line 7, in forward\n".repeat(200);
    private static final String SHOWN = FRAMES + "ValueError: \\u001b[2J";

    private volatile String failing = "";

    @Test
    void tracebackReachesTheOwnerWholeFromWhereverTheModelFails(@TempDir Path folder) throws Exception {
        Executor real = Engines.installed(Numerics.DEFAULT).executor("djl");
        Engines engines = new Engines(List.of(failable(Executor.class, real)), Numerics.DEFAULT);
        try (TestCluster cluster = new TestCluster(folder, engines)) {
            cluster.host("a", engines);

            failing = "predict";
            JobStatus unmeasured = cluster.run(JOB);
            assertThat(unmeasured.state()).isEqualTo(JobState.COMPLETED);
            assertThat(unmeasured.metrics()).isNull();
            assertThat(TestCluster.notes(unmeasured)).contains("there are no metrics", SHOWN);

            // Calibration is remembered from the first job, so a segment now fails in round 1.
            Map<String, String> places = Map.of(
                    "check", "model.file: ",
                    "initialWeights", "the model does not run: ",
                    "runSegment", "round 1, shard 0: the model failed: ",
                    "evaluate", "round 1: the model failed on the held-out rows: ");
            for (Map.Entry<String, String> place : places.entrySet()) {
                failing = place.getKey();
                JobStatus result = cluster.run(JOB);
                assertThat(result.error()).isEqualTo(place.getValue() + SHOWN);
                assertThat(String.join("\n", StatusText.summary(result)).lines())
                        .contains(" ".repeat(16) + "ValueError: \\u001b[2J");
            }
        }
    }

    private <T> T failable(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals(failing)) {
                        String traceback = FRAMES + "ValueError: \033[2J";
                        throw type == Model.class
                                ? new ModelException(traceback)
                                : new InvalidModelException("model.file", traceback);
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        return result instanceof Model model ? failable(Model.class, model) : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
