/** Drives the {@code assay} command as a user would, each time in a home of its own. */
package dev.assay.bench;
