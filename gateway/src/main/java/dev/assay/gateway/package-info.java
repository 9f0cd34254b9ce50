/** The one port that hosts reach. It gives each host its own tasks and their blobs, and nothing else. */
package dev.assay.gateway;
