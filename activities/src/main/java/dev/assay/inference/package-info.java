/** Inference outside the workflow: packing a request, computing its parts, and joining their results. */
package dev.assay.inference;
