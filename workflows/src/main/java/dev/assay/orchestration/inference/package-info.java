/** Verified inference: a request is cut into parts, and each is filled by hosts that agree. */
package dev.assay.orchestration.inference;
