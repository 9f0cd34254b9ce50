package dev.assay.workflow.status;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.message.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How the delivered model does on the held-out rows. Classes go by their index: their names are part of the data, which
 * no history holds.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "task")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Metrics.Classification.class, name = "classification"),
    @JsonSubTypes.Type(value = Metrics.Regression.class, name = "regression"),
    @JsonSubTypes.Type(value = Metrics.Tokens.class, name = "tokens")
})
public sealed interface Metrics {
    /** How many labels were predicted: one for each row, or for a sequence one for each position. */
    long labels();

    /** What the model's own {@code metrics()} gave, if it has that. */
    @Nullable
    Map<String, Double> own();

    Metrics withOwn(Map<String, Double> figures);

    /** Whether the labels are tokens, of which a table would say nothing. */
    @JsonIgnore
    default boolean isOfLanguage() {
        return this instanceof Tokens || (this instanceof Classification scores && scores.perplexity != null);
    }

    /** The single numbers by name. One of the model's own hides one of Assay's. */
    default Map<String, Double> figures() {
        Map<String, Double> figures = new LinkedHashMap<>();
        Json.MAPPER.<JsonNode>valueToTree(this).forEachEntry((name, value) -> {
            if (value.isFloatingPointNumber()) {
                figures.put(name, value.asDouble());
            }
        });
        figures.putAll(Objects.requireNonNullElse(own(), Map.of()));
        figures.values().removeIf(value -> !Double.isFinite(value));
        return figures;
    }

    /** Of a model that makes its own targets. */
    record Tokens(
            long labels,
            @Nullable Double perplexity,
            @Nullable Map<String, Double> own) implements Metrics {
        @Override
        public Metrics withOwn(Map<String, Double> figures) {
            return new Tokens(labels, perplexity, figures);
        }
    }

    /** Errors in the target's own units. */
    record Regression(
            long labels, double rmse, double mae, @Nullable Map<String, Double> own) implements Metrics {
        public Regression(long labels, double rmse, double mae) {
            this(labels, rmse, mae, null);
        }

        @Override
        public Metrics withOwn(Map<String, Double> figures) {
            return new Regression(labels, rmse, mae, figures);
        }
    }

    /**
     * Hits and misses, in a size that does not grow beyond a bound with the number of classes.
     *
     * @param macroPrecision the mean over the classes that occur or are predicted, with 0 where there is no figure
     * @param perClass in the order of the classes; only the commonest, where there are very many
     * @param confusion a row for each true class and a column for each predicted one; missing for many classes
     * @param mistakes the largest cells off that matrix's diagonal
     * @param macroF1 the same mean of each class's F1
     * @param auc the area under the ROC curve, or for several classes its mean; missing where it cannot be had
     * @param perplexity only for a model that predicts the next token
     */
    record Classification(
            long labels,
            double accuracy,
            double macroPrecision,
            double macroRecall,
            List<ClassScore> perClass,
            @Nullable List<List<Long>> confusion,
            List<Mistake> mistakes,
            @Nullable Double macroF1,
            @Nullable Double auc,
            @Nullable Double perplexity,
            @Nullable Map<String, Double> own)
            implements Metrics {
        public Classification(
                long labels,
                double accuracy,
                double macroPrecision,
                double macroRecall,
                List<ClassScore> perClass,
                @Nullable List<List<Long>> confusion,
                List<Mistake> mistakes) {
            this(labels, accuracy, macroPrecision, macroRecall, perClass, confusion, mistakes, null, null, null, null);
        }

        @Override
        public Metrics withOwn(Map<String, Double> figures) {
            return new Classification(
                    labels,
                    accuracy,
                    macroPrecision,
                    macroRecall,
                    perClass,
                    confusion,
                    mistakes,
                    macroF1,
                    auc,
                    perplexity,
                    figures);
        }
    }

    /**
     * One class.
     *
     * @param precision missing if the class is never predicted
     * @param recall missing if no label has it
     * @param f1 missing if both are
     */
    record ClassScore(
            int index,
            long labels,
            @Nullable Double precision,
            @Nullable Double recall,
            @Nullable Double f1) {
        public ClassScore(int index, long labels, @Nullable Double precision, @Nullable Double recall) {
            this(index, labels, precision, recall, null);
        }
    }

    /** How often one class was taken for another. */
    record Mistake(int actual, int predicted, long count) {}
}
