/** Escrows, cheques and stakes on an EVM chain. Only a job that pays in tokens loads any of it. */
package dev.assay.evm;
