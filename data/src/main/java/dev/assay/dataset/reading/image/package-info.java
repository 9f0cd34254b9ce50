/** Turns the bytes of a PNG or JPEG file into pixels that are the same on every JVM. */
package dev.assay.dataset.reading.image;
