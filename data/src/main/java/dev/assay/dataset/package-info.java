/** Packed datasets: how rows are laid out in encrypted chunks and shards, and how they come back as batches. */
package dev.assay.dataset;
