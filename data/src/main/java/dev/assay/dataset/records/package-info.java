/** Rows of named fields of any length, from JSON, Parquet or tables. Start at {@link RecordFormat}. */
package dev.assay.dataset.records;
