package dev.assay.workflow.status;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the delivered model does on the held-out rows. Classes go by their index: their names are part of the data, which
 * no history holds.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "task")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Metrics.Classification.class, name = "classification"),
    @JsonSubTypes.Type(value = Metrics.Regression.class, name = "regression")
})
public sealed interface Metrics {
    /** How many labels were predicted: one for each row, or for a sequence one for each position. */
    long labels();

    /** Errors in the target's own units. */
    record Regression(long labels, double rmse, double mae) implements Metrics {}

    /**
     * Hits and misses, in a size that does not grow beyond a bound with the number of classes.
     *
     * @param macroPrecision the mean over the classes that occur or are predicted, with 0 where there is no figure
     * @param perClass in the order of the classes; only the commonest, where there are very many
     * @param confusion a row for each true class and a column for each predicted one; missing for many classes
     * @param mistakes the largest cells off that matrix's diagonal
     */
    record Classification(
            long labels,
            double accuracy,
            double macroPrecision,
            double macroRecall,
            List<ClassScore> perClass,
            @Nullable List<List<Long>> confusion,
            List<Mistake> mistakes)
            implements Metrics {}

    /**
     * One class.
     *
     * @param precision missing if the class is never predicted
     * @param recall missing if no label has it
     */
    record ClassScore(
            int index,
            long labels,
            @Nullable Double precision,
            @Nullable Double recall) {}

    /** How often one class was taken for another. */
    record Mistake(int actual, int predicted, long count) {}
}
