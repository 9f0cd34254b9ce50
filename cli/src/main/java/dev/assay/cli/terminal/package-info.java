/** What a person sees: messages, progress, tables and logs. */
package dev.assay.cli.terminal;
