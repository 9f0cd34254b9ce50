package dev.assay.executor.djl;

import dev.assay.executor.Executor;
import dev.assay.executor.contract.ExecutorContract;
import java.util.List;
import java.util.Map;

class DjlContractTest extends ExecutorContract {
    @Override
    protected Executor executor() {
        return new DjlExecutor();
    }

    @Override
    protected Map<String, Object> definition(int outputs) {
        return Map.of(
                "layers",
                List.of(Map.of("linear", 16), "batchNorm", "relu", Map.of("dropout", 0.1), Map.of("linear", outputs)));
    }

    @Override
    protected List<String> buffers() {
        return List.of("1.num_batches_tracked", "1.running_mean", "1.running_var");
    }
}
