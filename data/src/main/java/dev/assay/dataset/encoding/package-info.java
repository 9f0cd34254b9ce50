/** How raw values become a model's inputs, and the document that says so to the model's user. */
package dev.assay.dataset.encoding;
