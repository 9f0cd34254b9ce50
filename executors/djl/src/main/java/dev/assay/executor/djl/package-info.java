/**
 * The executor for {@code layers} models, on libtorch through DJL.
 *
 * <p>It uses none of the engine's process-wide state: no gradient collector and no random generator. So models on
 * different threads need no lock, and cannot change each other's bits.
 */
package dev.assay.executor.djl;
