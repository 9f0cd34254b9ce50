/** What follows from a job's spec and plan: its work, its estimate, and when it has trained enough. */
package dev.assay.workflow.job;
