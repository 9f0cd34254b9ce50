/** Why a job waits for hosts, and whose turn it is to gather them. It goes by the hosts' word, so no verdict rests on it. */
package dev.assay.workflow.waiting;
