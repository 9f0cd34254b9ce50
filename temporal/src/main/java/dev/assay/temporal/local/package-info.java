/** Temporal and Kubo on this machine: finding the programs, and running them in the background on loopback. */
package dev.assay.temporal.local;
