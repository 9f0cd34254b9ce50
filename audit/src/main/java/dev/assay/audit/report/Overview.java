package dev.assay.audit.report;

import dev.assay.audit.text.Durations;
import dev.assay.audit.text.ProgressText;
import dev.assay.audit.text.StatusText;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import java.util.ArrayList;
import java.util.List;

/** What the top of the page says. */
final class Overview {
    record Fact(String name, String value) {}

    private Overview() {}

    static List<Fact> headlines(JobStatus status) {
        List<Fact> facts = new ArrayList<>();
        if (status.accuracy() != null) {
            facts.add(new Fact("Accuracy", StatusText.percent(status.accuracy())));
        }
        if (status.loss() != null) {
            facts.add(new Fact("Loss", StatusText.loss(status.loss())));
        }
        facts.add(new Fact("Rounds", status.round() + " of " + status.plannedRounds()));
        facts.add(new Fact(
                "Time in rounds",
                Durations.words(status.rounds().stream()
                        .mapToDouble(RoundStatus::seconds)
                        .sum())));
        facts.add(new Fact("Convicted", Integer.toString(status.convictions().size())));
        facts.add(new Fact("Reassigned", Integer.toString(status.reassignments())));
        return facts;
    }

    static List<Fact> facts(JobStatus status) {
        List<Fact> facts = new ArrayList<>();
        if (!status.state().ended()) {
            facts.add(new Fact("Now", ProgressText.activity(status)));
        }
        if (status.state().hasModel() && status.weightsSha256() != null) {
            facts.add(new Fact(
                    "Model",
                    (status.modelRound() == 0 ? "the starting weights" : "from round " + status.modelRound())
                            + ", with the SHA-256 " + status.weightsSha256()));
        }
        if (status.test() != null) {
            facts.add(new Fact("On data.test", StatusText.test(status.test())));
        }
        if (status.verification() != null && status.round() > 0) {
            facts.add(new Fact("Assurance", StatusText.assurance(status.verification())));
        }
        if (status.rollbacks() > 0) {
            facts.add(new Fact(
                    "Rollbacks",
                    "the job went back to an earlier round " + StatusText.count(status.rollbacks(), "time")));
        }
        status.tradeOffs().forEach(given -> facts.add(new Fact("Given up", Text.harmless(given))));
        return facts;
    }
}
