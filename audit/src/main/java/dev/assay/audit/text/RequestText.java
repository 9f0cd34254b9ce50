package dev.assay.audit.text;

import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.Payments;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A request's status for people, laid out as {@link StatusText} does a job's. */
public final class RequestText {
    private static final String MARGIN = " ".repeat(16);

    private RequestText() {}

    public static List<String> summary(RequestStatus status) {
        List<String> lines = new ArrayList<>();
        lines.add(Text.harmless(status.id()) + ": " + status.state() + ", a request for predictions on "
                + StatusText.count(status.rows(), "row"));
        if (status.error() != null) {
            lines.add("  error         " + StatusText.indented(status.error(), MARGIN));
        }
        lines.add("  parts         " + status.filledParts() + " of " + status.parts()
                + " filled; the coordinator computed " + status.refereedParts());
        if (!status.hosts().isEmpty()) {
            lines.add("  matching      "
                    + status.hosts().stream().map(HostName::value).collect(Collectors.joining(", ")));
        }
        if (status.accuracy() != null) {
            lines.add("  accuracy      " + StatusText.percent(status.accuracy()));
        }
        if (status.output() != null) {
            lines.add("  output        " + status.output().sha256());
        }
        if (status.cid() != null) {
            lines.add("  published     " + Text.harmless(status.cid()));
        }
        Payments ledger = status.ledger();
        if (ledger.deposited() > 0) {
            lines.add("  credits       " + ledger.deposited() + " deposited, "
                    + (status.state().ended()
                            ? "paid " + ledger.paid() + ", " + ledger.refunded() + " refunded"
                            : "held for " + ledger.settlement().paid()));
        }
        status.convictions()
                .forEach(liar -> lines.add("  convicted     " + liar.host() + ": " + Text.harmless(liar.reason())));
        return lines;
    }
}
