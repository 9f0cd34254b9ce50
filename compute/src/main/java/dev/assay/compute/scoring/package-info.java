/** Loss, accuracy and the full metrics of some weights on rows that they were not trained on. */
package dev.assay.compute.scoring;
