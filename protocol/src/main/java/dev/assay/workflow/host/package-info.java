/** Who a host is, how it stands, and the lease under which it works. What a host says is untrusted. */
package dev.assay.workflow.host;
