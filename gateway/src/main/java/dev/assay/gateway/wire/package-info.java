/** What hosts and the gateway say to each other, and a host's end of that connection. */
package dev.assay.gateway.wire;
