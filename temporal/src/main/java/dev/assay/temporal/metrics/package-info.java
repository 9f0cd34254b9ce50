/** What Prometheus can read of a worker. */
package dev.assay.temporal.metrics;
