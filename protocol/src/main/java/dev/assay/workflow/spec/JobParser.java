package dev.assay.workflow.spec;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.Section.Range;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a job from its JSON or YAML tree. The executor checks the {@code model} section later, against the data. */
public final class JobParser {

    // Each shard takes one of the coordinator's workflow threads.
    public static final int MOST_SHARDS = 256;

    // In boundaries of about 200 bytes; a task's other fields come to about fifty.
    private static final int MOST_EVIDENCE = 75_000;

    private JobParser() {}

    /** Returns the job, or throws {@link InvalidJobException} for its first mistake. */
    public static JobSpec parse(@Nullable JsonNode input) {
        Section job = new Section("", input == null ? MissingNode.getInstance() : input)
                .allowing(
                        "$schema",
                        "version",
                        "name",
                        "data",
                        "model",
                        "training",
                        "shards",
                        "hosts",
                        "replicas",
                        "sync",
                        "verify",
                        "aggregate",
                        "codec",
                        "timeouts",
                        "estimators",
                        "pay");
        only(job, "version", "1");
        job.require("data", "Name the rows to train on, as in data: {path: table.csv}.");
        job.require("model", "Describe the model, as in model: {layers: [{linear: 32}, relu, {linear: 10}]}.");
        DataSpec data = DataParser.parse(job.section("data"));
        boolean resident = data.resident() != null;
        if (resident) {
            refuseForSites(job);
        }
        int shards = job.whole("shards", 2, 1, MOST_SHARDS);
        return requireCoherent(new JobSpec(
                name(job),
                data,
                job.section("model").text("executor", "djl"),
                model(job),
                weights(job.section("model")),
                TrainingParser.parse(job.section("training")),
                shards,
                hosts(job.section("hosts")),
                job.whole("replicas", 1, 1, 16),
                sync(job, resident ? MOST_SHARDS : shards),
                resident ? Verify.NONE : verify(job.section("verify")),
                AggregateParser.parse(job.sectionOr("aggregate", "type"), resident),
                CodecSpec.parse(job),
                timeouts(job.section("timeouts")),
                job.whole("estimators", 3, 1, 1_000),
                price(job)));
    }

    private static void refuseForSites(Section job) {
        if (job.has("shards")) {
            throw job.invalid(
                    "shards",
                    "cannot stand beside data.resident: each site is one shard. Remove it, and give hosts.min for the sites to wait for.");
        }
        String why = "cannot apply to data.resident: no other host has a site's rows to repeat its work on. Remove it.";
        if (job.whole("replicas", 1, 1, 16) > 1) {
            throw job.invalid("replicas", why);
        }
        if (job.has("verify") && verify(job.section("verify")).mode() != Verify.Mode.NONE) {
            throw job.invalid("verify", why);
        }
    }

    private static Sync sync(Section job, int shards) {
        if (!job.has("sync") || job.get("sync").asText().equals("all")) {
            return Sync.ALL;
        }
        if (!job.get("sync").isObject() || job.get("sync").size() != 1) {
            throw job.expected("sync", "all, {quorum: 3} or {async: {buffer: 2, maxStaleness: 4}}");
        }
        Section sync = job.section("sync").allowing("quorum", "async");
        if (job.get("sync").has("quorum")) {
            sync.require("quorum", "Say how many shards close a round, as in {quorum: 3}.");
            return new Sync(Sync.Type.QUORUM, sync.whole("quorum", 1, 1, shards), 0);
        }
        Section async = sync.section("async").allowing("buffer", "maxStaleness");
        return new Sync(
                Sync.Type.ASYNC,
                async.whole("buffer", Math.min(2, shards), 1, shards),
                async.whole("maxStaleness", 4, 0, 100));
    }

    private static double price(Section job) {
        Section pay = job.section("pay").allowing("creditsPerTflop");
        if (job.has("pay")) {
            pay.require("creditsPerTflop", "Give the price, as in pay: {creditsPerTflop: 100}, or leave pay out.");
        }
        return pay.number("creditsPerTflop", 0, Range.POSITIVE);
    }

    private static JobSpec requireCoherent(JobSpec job) {
        if (job.replicas() > job.hosts().max()) {
            throw new InvalidJobException(
                    "replicas",
                    "is more than the " + job.hosts().max() + " hosts of hosts.max. Lower it, or raise that.");
        }
        if (!job.isResident()) {
            job.requireEnoughToAggregate();
        }
        // A job continues as new only between rounds, so one round's commitments and replays have to fit in a history.
        if (job.shards() * (job.verify().segments() + 50) * (job.verify().verifiers() + 2 * job.replicas())
                > MOST_EVIDENCE) {
            throw new InvalidJobException(
                    "verify",
                    "with " + job.shards()
                            + " shards, a round's evidence would not fit in a Temporal history. Lower shards, replicas, verify.segments or verify.verifiers.");
        }
        return job;
    }

    private static String name(Section job) {
        String name = job.text("name", "job");
        if (name.length() > 100 || !Text.harmless(name).equals(name)) {
            throw job.expected("name", "at most 100 printable characters");
        }
        return name;
    }

    private static Map<String, Object> model(Section job) {
        Map<String, Object> model = Json.MAPPER.convertValue(job.get("model"), new TypeReference<>() {});
        model.remove("executor");
        model.remove("weights");
        return model;
    }

    private static @Nullable WeightsSpec weights(Section model) {
        return model.has("weights") ? WeightsSpec.parse(model.sectionOr("weights", "file")) : null;
    }

    private static JobSpec.Hosts hosts(Section hosts) {
        hosts.allowing("min", "max", "only", "device");
        int min = hosts.whole("min", 1, 1, 1_000);
        List<HostName> only = names(hosts);
        if (!only.isEmpty() && min > only.size()) {
            throw hosts.invalid("min", "is more than the " + only.size() + " that hosts.only names. Lower it.");
        }
        return new JobSpec.Hosts(
                min,
                hosts.whole("max", Math.max(min, Math.max(8, only.size())), min, 1_000),
                only,
                hosts.has("device") ? hosts.choice("device", "cpu", "cpu", "cuda") : null);
    }

    private static List<HostName> names(Section hosts) {
        String what = "a list of one or more host names";
        List<String> names = hosts.has("only") ? hosts.names("only", what) : List.of();
        if (hosts.has("only") && names.isEmpty()) {
            throw hosts.expected("only", what);
        }
        try {
            return names.stream().map(HostName::new).toList();
        } catch (IllegalArgumentException e) {
            throw hosts.invalid("only", String.valueOf(e.getMessage()));
        }
    }

    private static Verify verify(Section verify) {
        verify.allowing("mode", "segments", "checks", "rate", "verifiers");
        int segments = verify.whole("segments", 20, 1, 1_000);
        return new Verify(
                Verify.Mode.valueOf(verify.choice("mode", "sample", "sample", "full", "none")
                        .toUpperCase(Locale.ROOT)),
                segments,
                verify.whole("checks", Math.min(2, segments), 1, segments),
                verify.number("rate", 1, Range.SHARE),
                verify.whole("verifiers", 1, 1, 16));
    }

    private static JobSpec.Timeouts timeouts(Section timeouts) {
        timeouts.allowing("heartbeat", "train", "late", "site");
        return new JobSpec.Timeouts(
                timeouts.millis("heartbeat", Duration.ofSeconds(10), Duration.ofSeconds(1)),
                timeouts.millis("train", Duration.ofDays(1), Duration.ofSeconds(1)),
                timeouts.millis("late", Duration.ofSeconds(1), Duration.ZERO),
                timeouts.millis("site", Duration.ofMinutes(5), Duration.ofSeconds(1)));
    }

    static void only(Section section, String key, String value) {
        if (section.has(key) && !section.get(key).asText().equals(value)) {
            throw section.expected(key, value + ", the one value that this version of Assay supports");
        }
    }
}
