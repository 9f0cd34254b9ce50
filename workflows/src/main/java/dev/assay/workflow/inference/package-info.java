/** Verified inference: a request is cut into parts, and each is filled by hosts that agree. Start at {@code InferenceJobWorkflow}. */
package dev.assay.workflow.inference;
