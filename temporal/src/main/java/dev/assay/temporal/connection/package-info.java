/** The connection to a Temporal server, local or named by the environment. */
package dev.assay.temporal.connection;
