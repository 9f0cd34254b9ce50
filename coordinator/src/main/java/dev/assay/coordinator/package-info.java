/** The coordinator process: the workflows, and the activities that need the owner's key. */
package dev.assay.coordinator;
