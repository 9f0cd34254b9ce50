package dev.assay.executor.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Evaluation;
import dev.assay.executor.FileExecutor;
import dev.assay.executor.InvalidRowException;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.ModelSummary;
import dev.assay.executor.SegmentReport;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A model that borrows a child for each call, so that it outlives a child that crashed or was stopped. */
final class ChildModel implements Model {
    private final ModelSpec spec;
    private final ChildPool pool;
    private final ChildPool.Purpose purpose;
    /** Until this model has had the module built anew, a pooled child's may hold what an earlier task left in it. */
    private boolean rebuilt;

    private boolean closed;
    private @Nullable SegmentReport lastSegment;

    ChildModel(ModelSpec spec, ChildPool pool, ChildPool.Purpose purpose) {
        this.spec = spec;
        this.pool = pool;
        this.purpose = purpose;
    }

    @Override
    public Tensors initialWeights(long seed) {
        return withChild(child -> child.ask(Message.of("initialize").with("seed", Long.toUnsignedString(seed)), "state")
                .group("weights"));
    }

    @Override
    public Checkpoint runSegment(Checkpoint start, Iterator<Step> steps) {
        return runSegment(start, steps, false);
    }

    /** With {@code reload}, as a child that has just started would run it, without the seconds that starting one takes. */
    Checkpoint runSegment(Checkpoint start, Iterator<Step> steps, boolean reload) {
        return withChild(child -> {
            if (reload || !rebuilt || !child.holds(start)) {
                restore(child, start, reload);
            }
            boolean moved = send(steps, child);
            Message state = child.ask(Message.of("save"), "state");
            Checkpoint end = moved ? new Checkpoint(state.group("weights"), state.group("optimizer")) : start;
            child.hold(end);
            JsonNode loss = state.fields().path("loss");
            lastSegment = loss.isNumber()
                    ? new SegmentReport(
                            loss.asDouble(), state.fields().path("tokens").asLong())
                    : null;
            return end;
        });
    }

    @Override
    public Optional<SegmentReport> lastSegment() {
        return Optional.ofNullable(lastSegment);
    }

    @Override
    public Evaluation evaluate(Tensors weights, Iterator<Batch> batches) {
        return withChild(child -> {
            restore(child, Checkpoint.fresh(weights), false);
            Evaluation total = Evaluation.NONE;
            while (batches.hasNext()) {
                Batch batch = batches.next();
                if (spec.requireBatch(batch) > 0) {
                    total = total.plus(score(child.ask(Message.of("evaluate", batch), "score")));
                }
            }
            return total;
        });
    }

    @Override
    public Map<String, Double> metrics(Tensors weights, Iterator<Batch> batches) {
        return withChild(child -> {
            Map<String, Double> figures = new TreeMap<>();
            if (restore(child, Checkpoint.fresh(weights), false)
                    .fields()
                    .path("metrics")
                    .asBoolean()) {
                batches.forEachRemaining(batch -> child.ask(Message.of("collect", batch), "collected"));
                child.ask(Message.of("metrics"), "figures")
                        .fields()
                        .path("figures")
                        .forEachEntry((name, value) -> figures.put(name, value.asDouble()));
            }
            return figures;
        });
    }

    @Override
    public Tensor predict(Tensors weights, Tensor inputs) {
        int rows = spec.requireInputs(inputs);
        return withChild(child -> {
            restore(child, Checkpoint.fresh(weights), false);
            if (rows == 0) {
                return Tensor.ofFloats(spec.outputShape(0));
            }
            Message question = Message.of("predict", Map.of("batch", new Tensors(Map.of("inputs", inputs))));
            return child.ask(question, "prediction").group("batch").get("outputs");
        });
    }

    @Override
    public byte[] generate(Tensors weights, Tensor row, long seed, List<String> classNames) {
        if (spec.requireInputs(row) != 1) {
            throw new ModelException("A file is made of one row, but the inputs are " + row + ".");
        }
        return withChild(child -> {
            restore(child, Checkpoint.fresh(weights), false);
            Message question = Message.of("generate", Map.of("batch", new Tensors(Map.of("inputs", row))))
                    .with("seed", Long.toUnsignedString(seed))
                    .with("classNames", classNames);
            return Base64.getDecoder()
                    .decode(child.ask(question, "file").fields().path("content").asText());
        });
    }

    @Override
    public byte[] toOnnx(Tensors weights, Tensor rows) {
        return withChild(child -> {
            restore(child, Checkpoint.fresh(weights), false);
            Message file =
                    child.ask(Message.of("export", Map.of("batch", new Tensors(Map.of("inputs", rows)))), "onnx");
            byte[] bytes = new byte[file.fields().path("bytes").asInt()];
            file.group("batch").get("file").data().get(0, bytes);
            return bytes;
        });
    }

    FileExecutor.Findings examine(Iterator<Batch> training, Iterator<Batch> heldOut) {
        return withChild(child -> {
            if (show(child, training, false)) {
                var unused = show(child, heldOut, true);
            }
            return new ObjectMapper()
                    .convertValue(
                            child.ask(Message.of("findings"), "findings")
                                    .fields()
                                    .path("findings"),
                            FileExecutor.Findings.class);
        });
    }

    /** Returns whether the child wants more. */
    private static boolean show(Child child, Iterator<Batch> batches, boolean heldOut) {
        int shown = 0;
        while (batches.hasNext()) {
            Batch batch = batches.next();
            JsonNode answer = child.ask(Message.of("examine", batch).with("heldOut", heldOut), "examined")
                    .fields();
            if (answer.has("problem")) {
                throw new InvalidRowException(
                        heldOut,
                        shown + answer.path("row").asInt(),
                        answer.path("problem").asText());
            }
            if (!answer.path("more").asBoolean()) {
                return false;
            }
            shown += batch.rows();
        }
        return true;
    }

    ModelSummary measure(Batch batch) {
        JsonNode size = withChild(child -> child.ask(Message.of("measure", batch), "size"))
                .fields();
        return new ModelSummary(
                size.path("parameters").asLong(),
                size.path("flops").asLong() / batch.rows(),
                size.path("buffers")
                        .valueStream()
                        .map(JsonNode::asText)
                        .sorted()
                        .toList());
    }

    @Override
    public void close() {
        closed = true;
    }

    private <T> T withChild(Function<Child, T> talk) {
        if (closed) {
            throw new IllegalStateException("This model is closed. Open another.");
        }
        return pool.with(purpose, talk);
    }

    private Message restore(Child child, Checkpoint state, boolean reload) {
        Message answer = child.ask(
                Message.of("restore", Map.of("weights", state.weights(), "optimizer", state.optimizer()))
                        .with("optimizer", spec.optimizer())
                        .with("reload", reload || !rebuilt),
                "restored");
        rebuilt = true;
        return answer;
    }

    private Message message(Step step) {
        spec.requireStep(step);
        return Message.of("step", step.batch())
                .with("index", step.index())
                .with("seed", Long.toUnsignedString(step.seed()))
                .with("learningRate", step.learningRate())
                .with("scheduled", step.scheduled());
    }

    /** Sends the steps, and returns whether there were any. None waits for an answer, so gathering and computing overlap. */
    private boolean send(Iterator<Step> steps, Child child) {
        boolean any = false;
        try {
            while (!child.hasComplained() && steps.hasNext()) {
                child.tell(message(steps.next()));
                any = true;
            }
        } catch (ModelException e) {
            // Otherwise the failure of a step that is under way would be taken for the next task's answer.
            child.ask(Message.of("save"), "state");
            throw e;
        }
        return any;
    }

    private static Evaluation score(Message answer) {
        float[] losses = answer.group("batch").get("losses").toFloats();
        double sum = 0;
        for (float loss : losses) {
            sum += loss;
        }
        return new Evaluation(losses.length, answer.fields().path("correct").asLong(), sum);
    }
}
