/** Starts and follows jobs from a Java program. This package and the status document are the API; start at {@link dev.assay.client.Assay}. */
package dev.assay.client;
