/** The host process: its wiring, its workers, and the drills that make it dishonest on request. */
package dev.assay.host;
