/** The {@code TrainingJob} workflow: a job from its input to its end. */
package dev.assay.orchestration.job;
