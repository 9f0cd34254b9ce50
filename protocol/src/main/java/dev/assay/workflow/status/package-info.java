/** The document that the {@code status} query, the workflow's result and {@code result.json} all are. */
package dev.assay.workflow.status;
