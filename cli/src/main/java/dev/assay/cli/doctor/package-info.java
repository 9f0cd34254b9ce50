/** What this machine has, and what it lacks. */
package dev.assay.cli.doctor;
