/**
 * Tensors, and the interface through which Assay trains a model. Committing, encrypting and verifying happen outside an
 * executor; all that it owes them is to be deterministic.
 */
package dev.assay.executor;
