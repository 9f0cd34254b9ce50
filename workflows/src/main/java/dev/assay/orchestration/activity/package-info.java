/** What workflows ask of the owner's side and of hosts, and with which timeouts. */
package dev.assay.orchestration.activity;
