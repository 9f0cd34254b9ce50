package dev.assay.host;

import dev.assay.activities.host.Models;
import dev.assay.compute.model.Engines;
import dev.assay.executor.Model;
import dev.assay.executor.drill.Cheat;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.work.ShardRound;

/** Puts a drill between a host's tasks and its executors. Calibration does not come through here, so it stays honest. */
final class DrilledModels extends Models {
    private final Cheat cheat;

    DrilledModels(Engines engines, Cheat cheat) {
        super(engines);
        this.cheat = cheat;
    }

    @Override
    public Model forTraining(ShardRound work) {
        return cheat.trainer(super.forTraining(work), work.recipe().model().classes(), work.round(), work.segments());
    }

    @Override
    public Model forPrediction(Computation computation) {
        return cheat.predictor(super.forPrediction(computation), computation.model());
    }

    @Override
    public Model forReplay(ShardRound work) {
        return cheat.verifier(super.forReplay(work), work.round());
    }
}
