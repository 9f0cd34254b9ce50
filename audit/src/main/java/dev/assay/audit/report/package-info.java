/** A job as one page for a browser, and its rounds as a table. */
package dev.assay.audit.report;
