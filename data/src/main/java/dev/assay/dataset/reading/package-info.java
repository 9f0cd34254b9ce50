/**
 * Reads a user's files into a dataset. Any bytes give a dataset or a refusal that names the place and the way out, and
 * what had to be assumed is told in a note.
 *
 * <p>Start at {@link DatasetReader}: {@code Formats} picks a {@code Source}, one for each of tables, text, images, IDX
 * and NumPy, which streams rows into a {@code RowFile} and ends in a {@code StoredDataset}. {@link Slice} and {@link
 * Outline} do that for rows that stay on their host, and {@link RawInput} reads rows to predict on.
 */
package dev.assay.dataset.reading;
