/** Writes a job's model as one ONNX file that takes raw values. */
package dev.assay.client.export;
