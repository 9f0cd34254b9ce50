/** The owner's state on this machine, the local cluster, and how a command reaches whichever cluster is meant. */
package dev.assay.cli.cluster;
