/**
 * Reads a user's files into a dataset. Any bytes give a dataset or a refusal that names the place and the way out, and
 * what had to be assumed is told in a note.
 */
package dev.assay.dataset.reading;
