/** Several jobs that differ in some settings: what a sweep is given, how it stands, and which jobs it stops. */
package dev.assay.workflow.sweep;
