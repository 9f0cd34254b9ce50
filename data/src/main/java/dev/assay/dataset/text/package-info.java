/** Reads plain text. */
package dev.assay.dataset.text;
