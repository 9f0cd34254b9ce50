package dev.assay.executor;

import java.util.List;
import java.util.Map;

/**
 * What to train.
 *
 * @param definition the job file's {@code model} without its {@code executor} key, as maps, lists, strings, numbers
 *     and booleans
 * @param inputShape the shape of one row: {@code [1, 28, 28]} for a grey image, {@code [64]} for a table
 */
public record ModelSpec(Map<String, Object> definition, List<Integer> inputShape, int classes, Optimizer optimizer) {}
