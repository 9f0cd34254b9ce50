/** Starts and stops the processes of a home's local cluster. */
package dev.assay.cli.cluster;
