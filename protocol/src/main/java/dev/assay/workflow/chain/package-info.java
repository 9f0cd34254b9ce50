/** Pay in tokens on a chain: what owner and host tell each other, and the rules that each goes by. */
package dev.assay.workflow.chain;
