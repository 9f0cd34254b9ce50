/** What the owner's side answers. It holds the key, the data and the last word. */
package dev.assay.workflow.owner;
