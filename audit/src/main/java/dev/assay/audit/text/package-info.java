/** A job's status and figures in words, for the terminal, the audit and the report alike. */
package dev.assay.audit.text;
