/** Starts and follows jobs and requests for predictions, and writes their outputs. */
package dev.assay.client.job;
