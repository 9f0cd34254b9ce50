/** How values and failures become Temporal's payloads. */
package dev.assay.orchestration.payload;
