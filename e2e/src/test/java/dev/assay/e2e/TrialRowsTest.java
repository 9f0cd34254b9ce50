package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.compute.model.Calibrator;
import dev.assay.compute.model.Engines;
import dev.assay.executor.InvalidModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.Optimizer;
import dev.assay.executor.process.Sandbox;
import dev.assay.executor.pytorch.PyTorchExecutor;
import dev.assay.executor.pytorch.RealPyTorch;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.work.Recipe;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;

@ResourceLock(Resources.SYSTEM_PROPERTIES)
class TrialRowsTest {
    private final PyTorchExecutor pytorch =
            new PyTorchExecutor(RealPyTorch.python().toString(), Sandbox.AUTO);
    private final Engines engines = new Engines(List.of(pytorch), Numerics.DEFAULT);

    @AfterEach
    void endPython() {
        engines.release();
    }

    @Test
    void modelThatFailsOnAssaysOwnChoiceOfRowsIsTriedOnOthers() {
        ModelSpec spec = spec("choosy.py");
        Calibrator calibrator = new Calibrator(engines);

        ModelSpec fitted = engines.fit("pytorch", spec, 16).spec();

        assertThat(calibrator
                        .calibrate(new Recipe("pytorch", fitted, 16, List.of(16), 0.1, 1))
                        .repeatable())
                .isTrue();
        assertThat(calibrator
                        .calibrate(new Computation("pytorch", spec, 64, false))
                        .repeatable())
                .isTrue();
    }

    @Test
    void quantisationAwareTrainingIsRefusedByItsName() {
        assertThatThrownBy(() -> engines.fit("pytorch", spec("quantised.py"), 16))
                .isInstanceOf(InvalidModelException.class)
                .hasMessageContaining("quantisation-aware training");
    }

    private ModelSpec spec(String file) {
        Map<String, Object> definition =
                pytorch.inline(Map.of("file", file), Path.of("../executors/pytorch/src/test/python")::resolve);
        return new ModelSpec(definition, List.of(4), 3, new Optimizer(Optimizer.Type.SGD, 0, 0, 0, 0, 0));
    }
}
