/**
 * Dishonest models, for rehearsing the defences. A drill wraps an honest model inside an otherwise honest host, so its
 * signatures are valid and its commitments consistent. Nothing on the owner's side knows of this package.
 */
package dev.assay.executor.drill;
