package dev.assay.audit.report;

import dev.assay.audit.text.TextTable;
import org.jspecify.annotations.Nullable;

/** A table under a heading, with a remark below if there is one. */
record TableView(String title, TextTable table, @Nullable String remark) {}
