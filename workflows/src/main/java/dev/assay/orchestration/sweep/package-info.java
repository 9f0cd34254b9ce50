/** The workflow that runs several jobs as its children, and pays them from one escrow. */
package dev.assay.orchestration.sweep;
