/** What the tests of other modules share, through this module's test jar. */
package dev.assay.temporal.testing;
