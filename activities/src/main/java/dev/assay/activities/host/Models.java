package dev.assay.activities.host;

import dev.assay.compute.model.Engines;
import dev.assay.executor.Model;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.work.Recipe;

/** Where a host gets the model for each of its roles. */
public interface Models {
    Model forTraining(Recipe recipe);

    Model forReplay(Recipe recipe);

    Model forPrediction(Computation computation);

    /** The executors as they are. */
    static Models of(Engines engines) {
        return new Models() {
            @Override
            public Model forPrediction(Computation computation) {
                return engines.open(computation);
            }

            @Override
            public Model forTraining(Recipe recipe) {
                return engines.open(recipe);
            }

            @Override
            public Model forReplay(Recipe recipe) {
                return engines.open(recipe);
            }
        };
    }
}
