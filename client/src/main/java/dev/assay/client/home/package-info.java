/** The owner's folder of state, and what is recorded in it. */
package dev.assay.client.home;
