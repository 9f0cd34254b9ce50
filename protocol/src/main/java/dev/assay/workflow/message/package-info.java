/** What all messages share: their JSON mapping, their queues, and the taming of others' text. */
package dev.assay.workflow.message;
