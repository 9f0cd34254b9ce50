/** References to what lies in the store. Workflows carry these, never rows or tensors. */
package dev.assay.workflow.blob;
