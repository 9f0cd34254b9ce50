/**
 * The real workflows in a made-up world, for tests of their rules. Signatures, draws and payloads are real. Training is
 * a chain of hashes, nothing is encrypted, and time passes only when nothing else is left to happen.
 */
package dev.assay.orchestration.simulation;
