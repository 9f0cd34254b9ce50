package dev.assay.dataset.table;

import dev.assay.dataset.Fault;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.rows.DataFormat;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.dataset.rows.Source;

/** A table of features and one label, in a text file. It is what a file of no other format is taken for. */
public final class TableFormat implements DataFormat {

    @Override
    public boolean claims(Source source) {
        return !source.isFolder();
    }

    @Override
    public ParsedRows read(Source source, RowCollector rows) {
        SeparatedTable table = SeparatedTable.withLabel(source);
        if (rows.isPartial() && table.header().written() && !FirstRow.isSurelyNames(table)) {
            String wayOut = "Name the columns with words, or set data.header to false if it is data.";
            throw table.header().place().refuse(Fault.UNPROVEN_HEADER, wayOut);
        }
        table.notes().forEach(rows::note);
        rows.noteIgnored(
                "tables", "label format charset separator decimal header columns drop types missing dateOrder");
        return new TrainingTable(table, rows).read();
    }

    @Override
    public void readInputs(Source source, Schema model, InputVisitor visitor) {
        new TableInputs(Encoding.of(model)).read(source, visitor);
    }
}
