/** What a job asks of the owner's side, which holds the key, the data and the last word. */
package dev.assay.workflow.owner;
