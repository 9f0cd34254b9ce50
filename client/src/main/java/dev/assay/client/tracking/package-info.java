/** Sends a job's settings, figures and outputs to MLflow and TensorBoard. */
package dev.assay.client.tracking;
