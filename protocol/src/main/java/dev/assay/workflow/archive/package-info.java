/** What is kept of a job that has ended. */
package dev.assay.workflow.archive;
