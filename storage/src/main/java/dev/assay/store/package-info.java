/** The blob store, and the encryption of everything that goes into it. */
package dev.assay.store;
