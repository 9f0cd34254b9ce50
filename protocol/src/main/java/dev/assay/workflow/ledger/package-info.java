/** Credits: the owner's books, prices and receipts. No real money moves. */
package dev.assay.workflow.ledger;
