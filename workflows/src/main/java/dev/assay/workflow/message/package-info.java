/** What all messages share: their JSON mapping, their queues, the names of failures, and the taming of others' text. */
package dev.assay.workflow.message;
