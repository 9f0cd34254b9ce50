/**
 * The evidence that hosts sign, and the rules that judge it. The rules are pure functions, so that the workflow, a
 * simulation and an auditor all run the same code.
 */
package dev.assay.workflow.verification;
