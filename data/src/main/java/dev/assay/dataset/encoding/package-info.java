/** How raw values become a model's inputs, and the document that saves that with the model. */
package dev.assay.dataset.encoding;
