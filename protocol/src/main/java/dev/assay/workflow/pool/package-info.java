/** How a job judges its hosts' pace and conduct, and places shards on them. None of it bears on a verdict. */
package dev.assay.workflow.pool;
