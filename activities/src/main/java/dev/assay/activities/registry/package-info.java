/** The owner's lists of hosts and jobs, which live in workflows, and the archive that outlasts Temporal's retention. */
package dev.assay.activities.registry;
