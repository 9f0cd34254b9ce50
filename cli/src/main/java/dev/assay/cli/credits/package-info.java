/** The ledger on the command line, for the owner and for a host. */
package dev.assay.cli.credits;
