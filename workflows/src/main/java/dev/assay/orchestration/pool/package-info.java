/** The hosts that a job holds: finding them, calling them, and letting them go. */
package dev.assay.orchestration.pool;
