/** Running a host from the command line: whom it works for, what it allows, and when it leaves. */
package dev.assay.cli.hosting;
