/** A request for predictions: its parts, their signed results, and the rules that fill and reward them. */
package dev.assay.workflow.inference;
