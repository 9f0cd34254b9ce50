package dev.assay.compute.prediction;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.dataset.Schema;
import dev.assay.dataset.reading.Caption;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.message.Text;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Labels and scores, or a regression's values, as CSV for a spreadsheet. */
final class ScoreTable implements OutputBuilder {
    private static final int MOST_CLASS_COLUMNS = 100;
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    private final Schema schema;
    private final Computation computation;
    private final List<String> classes;
    private final StringBuilder table = new StringBuilder();
    private long rows;
    private long labelled;
    private long correct;

    ScoreTable(Schema schema, Computation computation) {
        this.schema = schema;
        this.computation = computation;
        this.classes = schema.classes().stream().map(ScoreTable::inert).toList();
    }

    static long cellsPerRow(Computation computation) {
        int classes = computation.model().classes();
        return computation.files() ? 1 : computation.positions() * (3L + (classes <= MOST_CLASS_COLUMNS ? classes : 0));
    }

    @Override
    public void add(byte[] piece, List<Caption> captions) {
        FloatBuffer values =
                ByteBuffer.wrap(piece).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
        float[] outputs = new float[computation.model().outputs()];
        for (Caption caption : captions) {
            if (rows++ == 0) {
                line(header(caption.file() != null));
            }
            for (int position = 1; position <= computation.positions(); position++) {
                List<Object> cells = new ArrayList<>(List.of(rows));
                if (caption.file() != null) {
                    cells.add(inert(caption.file()));
                }
                if (isSequence()) {
                    cells.add(position);
                }
                values.get(outputs);
                cells.addAll(
                        classes.isEmpty()
                                ? List.of((float) (outputs[0] * schema.targetScale() + schema.targetMean()))
                                : classify(outputs, caption));
                line(cells);
            }
        }
    }

    @Override
    public byte[] finish() {
        return table.toString().getBytes(UTF_8);
    }

    @Override
    public @Nullable Double accuracy() {
        return labelled == 0 ? null : (double) correct / (double) labelled;
    }

    private List<Object> header(boolean named) {
        List<Object> names = new ArrayList<>(named ? List.of("row", "file") : List.of("row"));
        if (isSequence()) {
            names.add("position");
        }
        names.addAll(classes.isEmpty() ? List.of("value") : List.of("label", "score"));
        if (classes.size() <= MOST_CLASS_COLUMNS) {
            schema.classes().forEach(name -> names.add(inert("score_" + name)));
        }
        return names;
    }

    /** Scores are the softmax of the outputs. Where that is not defined there is no label, and the row counts as wrong. */
    private List<Object> classify(float[] outputs, Caption caption) {
        int best = 0;
        for (int i = 1; i < outputs.length; i++) {
            best = outputs[i] > outputs[best] ? i : best;
        }
        double[] weights = new double[outputs.length];
        double sum = 0;
        for (int i = 0; i < outputs.length; i++) {
            weights[i] = StrictMath.exp((double) outputs[i] - outputs[best]);
            sum += weights[i];
        }
        boolean defined = !Double.isNaN(sum);
        if (caption.truth() != null && !isSequence()) {
            labelled++;
            correct += defined && caption.truth() == best ? 1 : 0;
        }
        List<Object> cells = new ArrayList<>(List.of(defined ? classes.get(best) : "", (float) (1 / sum)));
        for (int i = 0; i < outputs.length && outputs.length <= MOST_CLASS_COLUMNS; i++) {
            cells.add((float) (weights[i] / sum));
        }
        return cells;
    }

    private boolean isSequence() {
        return !schema.labelShape().isEmpty();
    }

    private void line(List<Object> cells) {
        table.append(cells.stream()
                        .map(Object::toString)
                        .map(ScoreTable::quoted)
                        .collect(Collectors.joining(",")))
                .append('\n');
    }

    private static String quoted(String cell) {
        return cell.contains(",") || cell.contains("\"") || !cell.equals(cell.strip())
                ? '"' + cell.replace("\"", "\"\"") + '"'
                : cell;
    }

    /** An apostrophe goes before whatever could start a formula, also where another locale's separator would cut the cell. */
    private static String inert(String text) {
        return NUMBER.matcher(text).matches() ? text : Text.inert(text);
    }
}
