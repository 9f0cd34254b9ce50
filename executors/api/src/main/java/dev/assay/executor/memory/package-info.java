/** Room for tensors and blobs that may be too large for the heap. */
package dev.assay.executor.memory;
