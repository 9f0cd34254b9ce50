/** The {@code assay} command. Progress and logs go to standard error, and results to standard output. */
package dev.assay.cli;
