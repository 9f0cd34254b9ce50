/** A job from the owner's side: its file, its packed data, starting and following it, and its outputs. */
package dev.assay.cli.job;
