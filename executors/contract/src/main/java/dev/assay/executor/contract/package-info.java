/** The tests that every executor has to pass. Depend on this module in test scope, and extend the contract. */
package dev.assay.executor.contract;
