/** The activities that need the owner's key. They keep only caches, so any coordinator can run any of them. */
package dev.assay.activities.owner;
