/** Concurrency inside a workflow, and the limits of its history. */
package dev.assay.orchestration.flow;
