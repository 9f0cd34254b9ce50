package dev.assay.client.job;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.assay.audit.Bundle;
import dev.assay.audit.Continuation;
import dev.assay.client.console.ClientException;
import dev.assay.compute.model.KeptStates;
import dev.assay.dataset.Manifest;
import dev.assay.executor.Optimizer;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSettings;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.KeyOverride;
import dev.assay.workflow.status.JobStatus;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes the input of a job that trains on where an ended one left off. */
public final class Continuing {
    /** The keys whose change would make the packed data, the row order or the optimizers' state meaningless. */
    private static final Pattern FIXED = Pattern.compile("(data|model|continues)\\..*|shards|aggregate\\.type"
            + "|training\\.(rounds|batchSize|(steps|epochs)PerRound|optimizer\\.(type|keepState))");

    private final Vault vault;
    private final JobStatus result;
    private final Continuation continuation;

    /** Refuses a job that has nothing to go on from. */
    public Continuing(JobHandle job) {
        this.vault = job.cluster().vault();
        Bundle bundle = job.bundle();
        this.result = job.status();
        if (result.round() == 0) {
            throw refusal("is " + result.state() + " before its first round ended. Run its job file again.");
        }
        if (requireNonNull(result.stored()).inDoubt() != null) {
            throw refusal(
                    "ended before the rounds of a convicted host were reviewed, so none of them is known to be good."
                            + " Run its job file again.");
        }
        job.requireNotShownFalse();
        this.continuation = new Continuation(bundle);
    }

    public JobSpec job() {
        return continuation.job();
    }

    /** Without a number of rounds, those that the ended job had left. */
    public JsonNode input(@Nullable Integer rounds, List<KeyOverride> overrides) {
        int more = rounds == null ? result.plannedRounds() - result.round() : rounds;
        if (rounds == null && more == 0) {
            throw refusal("has trained all its rounds. Say how many more with --rounds N.");
        }
        requireStored();
        ObjectNode input = continuation.input(
                more,
                KeptStates.open(vault, continuation.weights().kept()).byShard().values().stream()
                        .map(KeyedBlob::blob)
                        .collect(Collectors.toSet()),
                Manifest.open(vault, requireNonNull(result.stored()).dataset()).schema());
        try {
            JobSpec before = JobParser.parse(input);
            overrides.forEach(override -> override.applyTo(input));
            keepMomentum(before, overrides, input);
            requireSameState(before, JobParser.parse(input));
        } catch (InvalidJobException e) {
            throw ClientException.badInput(Text.harmless(e.getMessage()));
        }
        return input;
    }

    /** The default has momentum only while the job has no optimizer section, which an override can make. */
    private static void keepMomentum(JobSpec before, List<KeyOverride> overrides, ObjectNode input) {
        Optimizer was = before.training().optimizer();
        if (was.type() == Optimizer.Type.SGD
                && input.at("/training/optimizer").isObject()
                && overrides.stream()
                        .noneMatch(set -> set.concerns("training.optimizer.momentum")
                                || set.concerns("training.optimizer.type"))) {
            input.withObject("/training/optimizer").put("momentum", was.momentum());
        }
    }

    private static void requireSameState(JobSpec before, JobSpec after) {
        Map<String, String> was = JobSettings.flat(JobSettings.of(before));
        Map<String, String> now = JobSettings.flat(JobSettings.of(after));
        Optimizer old = before.training().optimizer();
        Optimizer changed = after.training().optimizer();
        Optional<String> fixed = Sets.union(was.keySet(), now.keySet()).stream()
                .filter(key -> FIXED.matcher(key).matches() && !Objects.equals(was.get(key), now.get(key)))
                .findFirst();
        boolean otherState = old.keepsState()
                && ((old.momentum() == 0) != (changed.momentum() == 0)
                        || (old.proximal() == 0) != (changed.proximal() == 0));
        if (fixed.isPresent() || otherState) {
            throw new InvalidJobException(
                    fixed.orElse("training.optimizer"),
                    "cannot change in a job that continues another. Start a new one with model.weights: {job: ID}.");
        }
    }

    private void requireStored() {
        Sealed dataset = requireNonNull(result.stored()).dataset();
        Weights best = continuation.best();
        if (!KeptStates.areStored(vault, continuation.weights())
                || (best != null && !vault.has(best.sealed().blob()))
                || !Manifest.open(vault, dataset)
                        .entries()
                        .allMatch(entry -> vault.has(entry.chunk().blob()))) {
            throw refusal("has lost its packed data or its last state to 'assay gc'."
                    + " A new job can still start from a delivered model, with model.weights: {job: ID}.");
        }
    }

    private ClientException refusal(String problem) {
        return ClientException.badInput("job " + Text.harmless(result.id()) + " " + problem);
    }
}
