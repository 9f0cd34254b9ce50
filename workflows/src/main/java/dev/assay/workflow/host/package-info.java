/** What a host is asked and what it answers, and the workflow that keeps its keys and standing. Answers are untrusted. */
package dev.assay.workflow.host;
