/** Keeps jobs beyond Temporal's retention: every closed run is exported to the store, and one workflow lists them. */
package dev.assay.orchestration.archive;
