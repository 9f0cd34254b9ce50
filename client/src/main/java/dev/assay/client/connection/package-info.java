/** Finds the owner's Temporal server and store, and connects to them. */
package dev.assay.client.connection;
