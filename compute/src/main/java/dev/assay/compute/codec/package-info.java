/** Compressed updates: the codecs that come with Assay, and the format that any codec's blocks travel in. */
package dev.assay.compute.codec;
