/** The audit bundle, and the checks that show every draw and verdict to follow from the signed records in it. */
package dev.assay.audit;
