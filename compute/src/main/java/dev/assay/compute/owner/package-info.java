/** What the owner computes for a training job: its plan, the checks of uploads, the referee's replay, each round's weights. */
package dev.assay.compute.owner;
