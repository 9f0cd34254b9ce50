package dev.assay.audit.report;

import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.RoundStatus;
import java.util.List;
import org.apache.commons.csv.CSVFormat;

/** The finished rounds as a table for a spreadsheet. Its columns are named as in the status document. */
final class RoundsCsv {
    private RoundsCsv() {}

    static String of(List<RoundStatus> rounds) {
        StringBuilder csv = new StringBuilder(
                "round,accuracy,loss,seconds,rows,updateBytes,totalBytes,sampled,full,unverified,weightsSha256\n");
        for (RoundStatus round : rounds) {
            Coverage coverage = round.coverage();
            csv.append(CSVFormat.RFC4180.format(
                            round.round(),
                            round.accuracy(),
                            round.loss(),
                            round.seconds(),
                            round.rows(),
                            round.updateBytes(),
                            round.totalBytes(),
                            coverage.sampled(),
                            coverage.full(),
                            coverage.unverified(),
                            round.weightsSha256()))
                    .append('\n');
        }
        return csv.toString();
    }
}
