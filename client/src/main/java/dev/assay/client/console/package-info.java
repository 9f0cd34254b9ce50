/** What the user is told: notes and progress on standard error, and failures in words. */
package dev.assay.client.console;
