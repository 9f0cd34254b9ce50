/**
 * Executors whose engine is a child process, in any language. A subclass of {@link
 * dev.assay.executor.process.ProcessExecutor} says how to launch it; {@code docs/executors.md} gives the protocol.
 */
package dev.assay.executor.process;
