/** The two ways in which a computation ends early: its job cannot go on, or its task is stopped. */
package dev.assay.compute;
