/**
 * Reads a user's files, to train or to predict on. Any bytes give rows or a refusal that names the place and the way
 * out, and what had to be assumed is told in a note. Start at {@link DatasetReader}; {@link DataFormats} lists the formats.
 */
package dev.assay.dataset.reading;
