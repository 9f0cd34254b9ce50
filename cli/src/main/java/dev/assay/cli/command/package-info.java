/** One class for each command: its options, its help, and the few calls that it comes down to. */
package dev.assay.cli.command;
