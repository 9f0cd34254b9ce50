/** Tensors as bytes, and the little arithmetic that happens outside an executor. */
package dev.assay.tensor;
