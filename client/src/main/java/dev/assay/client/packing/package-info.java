/** Reads a job file, checks it against its data, and packs the data and any given weights into the store. */
package dev.assay.client.packing;
