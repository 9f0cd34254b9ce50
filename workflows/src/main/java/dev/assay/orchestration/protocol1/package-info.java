/**
 * The workflows of protocol 1, frozen: its bundles and its running workflows replay through them, command for command.
 * Do not change what they do. Nothing new starts here, and a running job is carried over to today's workflow.
 *
 * <p>They share the {@code protocol} module's messages and rules with today's workflows. A message may gain fields that
 * are absent by default. Before a rule changes for input that protocol 1 can give it, copy the old rule here;
 * {@code SharedRulesTest} and the stored bundles fail until then.
 */
package dev.assay.orchestration.protocol1;
