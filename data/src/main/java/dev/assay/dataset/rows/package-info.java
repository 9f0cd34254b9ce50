/** What all data formats share: the {@link DataFormat} that each implements, and the parsed rows that it gives. */
package dev.assay.dataset.rows;
