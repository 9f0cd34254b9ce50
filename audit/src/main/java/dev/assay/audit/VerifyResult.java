package dev.assay.audit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.audit.text.Shell;
import dev.assay.audit.text.StatusText;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.Assurance;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Conviction;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What came of repeating an ended job. It is the document of {@code assay verify --json}.
 *
 * @param verifiedBy the id of the job that repeated it
 * @param assurance of the first job's model; {@code none} if that was shown to be false
 * @param convictions all of the second job's, whether for the first job's work or its own
 * @param repaired the id of the second job, if it has another model: the true one
 */
public record VerifyResult(
        String id,
        Sha256 weightsSha256,
        String verifiedBy,
        Assurance assurance,
        List<Conviction> convictions,
        @Nullable String repaired,
        @Nullable Sha256 repairedWeightsSha256) {
    /** The second job has to be COMPLETED. */
    public static VerifyResult of(JobStatus first, JobStatus second) {
        Sha256 weights = requireNonNull(first.weightsSha256());
        return weights.equals(second.weightsSha256())
                ? new VerifyResult(
                        first.id(),
                        weights,
                        second.id(),
                        requireNonNull(second.verification()).assurance(),
                        second.convictions(),
                        null,
                        null)
                : new VerifyResult(
                        first.id(),
                        weights,
                        second.id(),
                        Assurance.NONE,
                        second.convictions(),
                        second.id(),
                        second.weightsSha256());
    }

    public List<String> lines() {
        List<String> lines = new ArrayList<>(List.of("  repeated by   " + Text.harmless(verifiedBy)));
        convictions.forEach(conviction -> lines.add("  convicted     " + StatusText.conviction(conviction)));
        if (repaired != null) {
            lines.add("  repaired      " + repairedWeightsSha256 + ": 'assay result " + Shell.word(repaired)
                    + " --out DIR' writes it");
        }
        lines.add("  assurance     " + assurance.key() + ": " + finding());
        return lines;
    }

    /** The first job's status document, with this verdict in the place of what its own sampling could say. */
    public JsonNode over(JobStatus first) {
        ObjectNode document = Json.MAPPER.valueToTree(first);
        ObjectNode verification = document.withObjectProperty("verification")
                .put("assurance", assurance.key())
                .putPOJO("repetition", this);
        verification.remove("hiddenChange");
        if (assurance == Assurance.FULL) {
            verification.put("hiddenChange", 0.0);
        }
        return document;
    }

    /** The same for its summary, whose last line is its assurance. */
    public List<String> over(List<String> summary) {
        return Stream.concat(summary.stream().limit(summary.size() - 1L), lines().stream())
                .toList();
    }

    private String finding() {
        if (repaired == null) {
            return assurance == Assurance.FULL
                    ? "others have repeated every shard-round, and reached the same model"
                    : "the same model came out, but no other host or referee could repeat some of it";
        }
        return convictions.isEmpty()
                ? "another model came out, and there was no referee to say which is true"
                : "this model is FALSE, so use the repaired one";
    }
}
