package dev.assay.audit.text;

import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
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
        Settlement credits = status.ledger().settlement();
        if (credits.deposited() > 0) {
            lines.add("  credits       " + credits.deposited() + " deposited, "
                    + (credits.deposited() - credits.refunded())
                    + (status.state().ended() ? " paid, " + credits.refunded() + " refunded" : " earned so far"));
        }
        credits.paid().forEach((host, amount) -> lines.add(MARGIN + host + ": " + amount));
        status.convictions()
                .forEach(liar -> lines.add("  convicted     " + liar.host() + ": " + Text.harmless(liar.reason())));
        return lines;
    }
}
