/**
 * Identities, signatures, key wrapping and streaming encryption, over Bouncy Castle and Tink. Callers pick no nonce
 * and no algorithm, and every check that fails throws {@link dev.assay.crypto.CryptoException}.
 */
package dev.assay.crypto;
