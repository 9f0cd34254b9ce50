package dev.assay.executor;

/**
 * How some steps went.
 *
 * @param loss the mean of their training losses
 * @param tokens how many they read, without padding; 0 for a model that reads none
 */
public record SegmentReport(double loss, long tokens) {}
