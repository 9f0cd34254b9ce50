/** Running a model, the same way for trainer, verifier and referee. */
package dev.assay.training;
