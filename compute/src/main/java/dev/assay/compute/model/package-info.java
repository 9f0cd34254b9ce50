/** Running a model, the same way for hosts, referee and auditor: executors, calibration, segments and predictions. */
package dev.assay.compute.model;
