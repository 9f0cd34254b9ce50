/** The executor for models that are written in Python with PyTorch. */
package dev.assay.executor.pytorch;
