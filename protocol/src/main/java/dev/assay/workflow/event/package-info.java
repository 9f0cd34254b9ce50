/** What happens in a job besides training, as facts. Their English is made from them, and is no evidence. */
package dev.assay.workflow.event;
