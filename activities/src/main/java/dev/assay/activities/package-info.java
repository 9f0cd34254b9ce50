/** What the activities of owner and host share. */
package dev.assay.activities;
