package dev.assay.compute.scoring;

import dev.assay.workflow.status.Metrics;

/** Sums how far a regression's outputs are from its labels. */
final class Residuals {
    private long count;
    private double squared;
    private double absolute;

    void add(float[] outputs, float[] labels) {
        for (int i = 0; i < labels.length; i++) {
            double error = (double) outputs[i] - labels[i];
            squared += error * error;
            absolute += Math.abs(error);
        }
        count += labels.length;
    }

    /** Outputs and labels are standardised, and the scale takes their differences back to the target's units. */
    Metrics.Regression metrics(double scale) {
        return new Metrics.Regression(count, scale * Math.sqrt(squared / count), scale * absolute / count);
    }
}
