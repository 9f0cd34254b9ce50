/** The workflow that keeps the books, and a job's escrow in them. */
package dev.assay.orchestration.ledger;
