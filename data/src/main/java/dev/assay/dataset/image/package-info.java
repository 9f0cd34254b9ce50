/** Reads folders of images, into the same bytes on every JVM as far as their decompressors agree. */
package dev.assay.dataset.image;
