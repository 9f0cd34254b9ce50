package dev.assay.dataset.table;

import dev.assay.dataset.Fault;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.rows.DataFormat;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.dataset.rows.Source;
import dev.assay.dataset.rows.SplitFiles;
import java.nio.file.Path;
import java.util.List;

/** A table of features and one label, in a text file. It is what a file of no other format is taken for. A folder holds splits. */
public final class TableFormat implements DataFormat {

    @Override
    public boolean claims(Source source) {
        return !source.isFolder() || SplitFiles.areNamedIn(source, TextCells::isNamed);
    }

    @Override
    public List<Path> files(Source source) {
        return splits(source, false).all();
    }

    /** Under such a name, a table between spaces could once be taken for plain text. */
    @Override
    public int revision(Source source) {
        return Source.lowerCaseName(source.path()).matches("(?s).*\\.(txt|text|md)(\\.gz)?") ? 1 : 0;
    }

    @Override
    public ParsedRows read(Source source, RowCollector rows) {
        // A site draws its validation rows itself.
        SplitFiles splits = splits(source, rows.isPartial());
        splits.notes().forEach(rows::note);
        SeparatedTable table =
                SeparatedTable.withLabel(source.part(splits.train().get(0)));
        if (rows.isPartial() && table.header().written() && !FirstRow.isSurelyNames(table)) {
            String wayOut = "Name the columns with words, or set data.header to false if it is data.";
            throw table.header().place().refuse(Fault.UNPROVEN_HEADER, wayOut);
        }

        rows.noteIgnored(
                "tables", "label format charset separator decimal header columns drop types missing dateOrder");
        return new TrainingTable(new TableFiles(table, splits, source, rows::note), rows).read();
    }

    @Override
    public void readInputs(Source source, Schema model, InputVisitor visitor) {
        SplitFiles splits = splits(source, true);
        for (Path file : splits.heldOut().isEmpty() ? splits.train() : splits.heldOut()) {
            new TableInputs(Encoding.of(model)).read(source.part(file), visitor);
        }
    }

    static SplitFiles splits(Source source, boolean testFirst) {
        return SplitFiles.of(source, TextCells::isNamed, testFirst);
    }
}
