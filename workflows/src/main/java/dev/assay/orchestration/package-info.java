/** The workflows, their messages and the activity interfaces. All of it is deterministic, and none of it does I/O. */
package dev.assay.orchestration;
