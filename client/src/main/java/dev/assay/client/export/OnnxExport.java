package dev.assay.client.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import ai.onnx.proto.OnnxMl.TensorProto;
import com.google.protobuf.ByteString;
import dev.assay.audit.RunHistory;
import dev.assay.audit.text.Shell;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.home.EngineSetup;
import dev.assay.client.job.JobHandle;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.ModelFolders;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.Schema;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.Tensors;
import dev.assay.executor.layers.Architecture;
import dev.assay.store.Vault;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobStatus;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A job's model with its encoding before it, and its classes or its target's units after it.
 *
 * @param inputs the names of the graph's inputs, and {@code outputs} likewise
 */
public record OnnxExport(ByteString file, List<String> inputs, List<String> outputs) {
    private static final Set<String> RUN_LAYERS = Set.of("djl", "pytorch");
    private static final int TRACED_ROWS = 3;

    /** Of a job that has ended. */
    public static OnnxExport of(JobHandle job) {
        JobStatus result = job.status();
        String name = "job " + Text.harmless(job.id());
        if (!result.state().hasModel() || result.stored() == null) {
            throw ClientException.badInput(name + " is " + result.state() + ", and has no model."
                    + (result.state().ended()
                            ? ""
                            : " 'assay result " + Shell.word(job.id()) + "' waits for its end."));
        }
        job.requireNotShownFalse();
        Vault vault = job.cluster().vault();
        JobSpec spec = RunHistory.job(
                RunHistory.all(job.cluster().jobs().histories(job.awaitEnd()).subList(0, 1)));
        if (spec.executor().equals("huggingface")) {
            throw ClientException.badInput(
                    name + " is a Hugging Face model, which that library's own tools export. 'assay result "
                            + Shell.word(job.id()) + " --out DIR' writes the files that they load.");
        }
        Schema schema = Manifest.open(vault, result.stored().dataset()).schema();
        Tensors weights = Safetensors.decode(vault.read(result.stored().weights(), Purpose.WEIGHTS));
        try {
            return of(
                    spec,
                    schema,
                    weights,
                    EngineSetup.installed(Numerics.DEFAULT).with(ModelFolders.ofOwner(vault)));
        } catch (ModelException | IllegalStateException e) {
            throw ClientException.badInput(
                    "the model of " + name + " cannot be exported. " + Text.passage(e.getMessage()));
        }
    }

    public static OnnxExport of(JobSpec job, Schema schema, Tensors weights, Engines engines) {
        OnnxGraph graph = new OnnxGraph();
        ModelSpec model = schema.modelSpec(job.model(), job.training().optimizer());
        String encoded = new RawInputs(graph, schema).encoded();
        String outputs = RUN_LAYERS.contains(job.executor()) && job.model().containsKey("layers")
                ? new LayerNodes(graph, weights).through(Architecture.of(model), encoded)
                : graph.embed(traced(job, model, weights, engines), encoded);
        if (schema.classes().isEmpty()) {
            value(graph, schema, outputs);
        } else {
            classes(graph, schema, outputs);
        }
        byte[] file = graph.file(Map.of(
                "classes",
                new String(Json.bytes(schema.classes()), UTF_8),
                "weightsSha256",
                Safetensors.sha256(weights).hex()));
        return new OnnxExport(ByteString.copyFrom(file), graph.inputs(), graph.outputs());
    }

    private static byte[] traced(JobSpec job, ModelSpec spec, Tensors weights, Engines engines) {
        engines.provision(job.executor(), job.model(), Console::say);
        try (Model model = engines.open(job.executor(), spec)) {
            return model.toOnnx(
                    weights,
                    spec.withTrialRows(TRACED_ROWS)
                            .madeUpBatch(TRACED_ROWS, new Random(0))
                            .inputs());
        }
    }

    private static void value(OnnxGraph graph, Schema schema, String outputs) {
        String standard = graph.apply(
                "Cast",
                Map.of("to", TensorProto.DataType.DOUBLE_VALUE),
                graph.apply("Squeeze", outputs, graph.longs(-1)));
        String value = graph.apply(
                "Add",
                graph.apply("Mul", standard, graph.precise(schema.targetScale())),
                graph.precise(schema.targetMean()));
        graph.output("value", graph.toFloat(value), TensorProto.DataType.FLOAT, schema.labelShape());
    }

    private static void classes(OnnxGraph graph, Schema schema, String outputs) {
        String best = graph.apply("ArgMax", Map.of("axis", -1, "keepdims", 0), outputs);
        graph.output(
                "label",
                graph.apply("Gather", graph.texts(schema.classes()), best),
                TensorProto.DataType.STRING,
                schema.labelShape());
        graph.output(
                "probabilities",
                graph.apply("Softmax", outputs),
                TensorProto.DataType.FLOAT,
                Stream.concat(
                                schema.labelShape().stream(),
                                Stream.of(schema.classes().size()))
                        .toList());
    }
}
