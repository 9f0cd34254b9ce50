/** Measures how far each segment moved a model, in a way that its trainer cannot understate. */
package dev.assay.compute.sketch;
