package dev.assay.workflow.spec;

import java.util.List;
import java.util.Map;

/** How much each class counts in the training loss. With neither names nor a list, the classes are balanced. */
public record ClassWeights(Map<String, Double> byName, List<Double> inOrder) {
    public static final String PLACE = "training.classWeights";
    public static final ClassWeights BALANCED = new ClassWeights(Map.of(), List.of());
}
