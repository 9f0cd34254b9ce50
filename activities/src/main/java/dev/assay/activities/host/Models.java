package dev.assay.activities.host;

import dev.assay.compute.model.Engines;
import dev.assay.executor.Model;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.work.ShardRound;

/** Where a host gets the model for each of its roles: from the executors as they are, unless a drill overrides that. */
public class Models {
    private final Engines engines;

    public Models(Engines engines) {
        this.engines = engines;
    }

    public Model forTraining(ShardRound work) {
        return engines.open(work.recipe());
    }

    public Model forReplay(ShardRound work) {
        return engines.open(work.recipe());
    }

    public Model forPrediction(Computation computation) {
        return engines.open(computation);
    }
}
