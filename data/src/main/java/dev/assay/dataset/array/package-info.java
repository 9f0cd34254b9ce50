/** Reads arrays, as NumPy and IDX save them. */
package dev.assay.dataset.array;
