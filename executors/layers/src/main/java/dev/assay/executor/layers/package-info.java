/** What a {@code layers} model means: its layers, shapes, tensors and first weights. Plain Java, with no engine. */
package dev.assay.executor.layers;
