/** A user's files as bytes and as text, the names and numbers written in them, and the places that refusals point to. */
package dev.assay.dataset.files;
