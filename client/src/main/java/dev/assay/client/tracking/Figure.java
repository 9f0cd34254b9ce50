package dev.assay.client.tracking;

import dev.assay.audit.text.StatusText;
import dev.assay.workflow.spec.JobSettings;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.ModelScore;
import dev.assay.workflow.status.RoundStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One number at one step. */
record Figure(String name, double value, int step) {
    /** Steps count on from the jobs that this one continues. */
    static List<Figure> of(JobStatus job, List<RoundStatus> rounds) {
        int before = roundsBefore(job);
        String monitor = StatusText.monitor(job);
        List<Figure> figures = new ArrayList<>();
        for (RoundStatus round : rounds) {
            int step = before + round.round();
            add(figures, "loss", round.loss(), step);
            add(figures, "trainingLoss", round.trainingLoss(), step);
            add(figures, "accuracy", round.accuracy(), step);
            add(figures, monitor, round.monitored(), step);
            add(figures, "seconds", round.seconds(), step);
        }
        return figures;
    }

    /** Those of the delivered model, at the round that it is from. */
    static List<Figure> ofModel(JobStatus job) {
        List<Figure> figures = new ArrayList<>();
        int step = roundsBefore(job) + job.modelRound();
        if (job.state().hasModel() && job.loss() != null) {
            add(figures, "model/", new ModelScore(job.loss(), job.accuracy(), null, job.metrics()), step);
        }
        if (job.test() != null) {
            add(figures, "test/", job.test(), step);
        }
        return figures;
    }

    private static void add(List<Figure> figures, String prefix, ModelScore score, int step) {
        Map<String, @Nullable Double> all = new LinkedHashMap<>(
                score.metrics() == null ? Map.of() : score.metrics().figures());
        all.put("loss", score.loss());
        all.put("accuracy", score.accuracy());
        all.forEach((name, value) -> add(figures, prefix + name, value, step));
    }

    private static void add(List<Figure> figures, String name, @Nullable Double value, int step) {
        if (value != null && Double.isFinite(value)) {
            figures.add(new Figure(name, value, step));
        }
    }

    private static int roundsBefore(JobStatus job) {
        return Integer.parseInt(JobSettings.flat(job.settings()).getOrDefault("continues.afterRound", "0"));
    }
}
