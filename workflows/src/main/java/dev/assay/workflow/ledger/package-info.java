/** Credits: the owner's books, a job's escrow, and what its hosts have earned. No real money moves. */
package dev.assay.workflow.ledger;
