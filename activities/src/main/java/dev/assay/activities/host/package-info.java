/** The activities of a host: its one training slot, its tasks, and its presence. */
package dev.assay.activities.host;
