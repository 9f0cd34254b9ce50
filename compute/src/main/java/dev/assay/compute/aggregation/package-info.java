/** The rules that merge a round's updates. They work block by block, so no model has to fit in the heap. */
package dev.assay.compute.aggregation;
