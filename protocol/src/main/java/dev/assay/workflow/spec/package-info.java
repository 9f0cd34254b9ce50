/** The job file. The CLI and the workflow read it with the same parser, so both refuse it in the same words. */
package dev.assay.workflow.spec;
