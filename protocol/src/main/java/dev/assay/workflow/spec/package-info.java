/**
 * The job file and the request for predictions. Their JSON Schemas define each key's type, range and default; the
 * parsers read the keys by them, and add the rules that tie keys to each other.
 */
package dev.assay.workflow.spec;
