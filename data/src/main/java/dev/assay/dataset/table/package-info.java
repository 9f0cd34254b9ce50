/** Reads tables of separated values: their layout, what each column holds, and their cells. */
package dev.assay.dataset.table;
