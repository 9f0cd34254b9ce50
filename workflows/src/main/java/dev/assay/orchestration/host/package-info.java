/** The workflow that keeps a host's keys, standing and presence. */
package dev.assay.orchestration.host;
