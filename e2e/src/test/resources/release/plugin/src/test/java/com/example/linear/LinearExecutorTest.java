package com.example.linear;

import dev.assay.executor.Executor;
import dev.assay.executor.Optimizer;
import dev.assay.executor.contract.ExecutorContract;
import java.util.Map;
import java.util.Set;

class LinearExecutorTest extends ExecutorContract {
    @Override
    protected Executor executor() {
        return new LinearExecutor();
    }

    @Override
    protected Map<String, Object> definition(int outputs) {
        return Map.of();
    }

    @Override
    protected Set<Optimizer.Type> optimizers() {
        return Set.of(Optimizer.Type.SGD);
    }

    @Override
    protected boolean regresses() {
        return false;
    }
}
