package dev.assay.dataset.rows;

/**
 * What was understood of one column of a table.
 *
 * @param type number, category, date, identifier, text or empty; a column that the user left out is unread
 * @param role feature, label or dropped
 */
public record ColumnSummary(String name, String type, String role, long missing) {}
