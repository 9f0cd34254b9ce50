/** A request for predictions on the owner's side: packing it, checking its parts, and joining their results. */
package dev.assay.compute.prediction;
