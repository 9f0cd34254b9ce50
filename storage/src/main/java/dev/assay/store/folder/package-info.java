/** Folders of a model's files: in the store as encrypted pieces, and on a disk by their hash. */
package dev.assay.store.folder;
