/** The description of a piece of training: exact enough that anyone who runs it gets the same bits. */
package dev.assay.workflow.work;
