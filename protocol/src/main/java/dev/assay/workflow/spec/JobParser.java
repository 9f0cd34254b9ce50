package dev.assay.workflow.spec;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a job from its JSON or YAML tree. The executor checks the {@code model} section later, against the data. */
public final class JobParser {

    private static final String HUGGING_FACE = "huggingface";

    private JobParser() {}

    /** Returns the job, or throws {@link InvalidJobException} for its first mistake. */
    public static JobSpec parse(@Nullable JsonNode input) {
        Setting job = Setting.root(input, Rule.JOB);
        job.get("version").value();
        Setting rows = job.get("data");
        Setting model = job.get("model");
        boolean pretrained = model.section().get("executor").text().equals(HUGGING_FACE);
        DataSpec data = DataParser.parse(rows.section());
        if (pretrained) {
            data = forPretrained(data, model.given().path("task").asText());
        }
        boolean resident = data.resident() != null;
        if (resident) {
            refuseForSites(job);
        }
        int shards = job.get("shards").whole();
        Verifies verifies = job.get("verifies").ifGiven(packed -> packed.packed(Verifies.class));
        Continues continues = job.get("continues").ifGiven(packed -> packed.packed(Continues.class));
        return requireCoherent(new JobSpec(
                name(job.get("name")),
                data,
                executor(job),
                definition(model),
                model.get("weights").section().ifGiven(JobParser::weights),
                TrainingParser.parse(
                        job.get("training").section(),
                        pretrained,
                        verifies == null ? null : verifies.stoppedAfter(),
                        continues),
                shards,
                hosts(job.get("hosts").section()),
                job.get("replicas").whole(),
                sync(job.get("sync").section(), resident ? JobSpec.MOST_UNGROUPED_SHARDS : shards),
                resident ? Verify.NONE : verify(job.get("verify").section()),
                aggregate(job.get("aggregate").section(), resident),
                codec(job.get("codec")),
                timeouts(job.get("timeouts").section()),
                job.get("estimators").whole(),
                job.has("pay") ? job.get("pay").section().get("creditsPerTflop").number() : 0,
                verifies,
                continues,
                job.get(InSweep.KEY).ifGiven(packed -> packed.packed(InSweep.class)),
                job.has("pay") ? OnChain.read(job.get("pay").section()) : null));
    }

    /** Only PyTorch runs a list of layers exactly, or on a GPU. */
    private static String executor(Setting job) {
        Setting model = job.get("model");
        boolean needsPyTorch = job.given().at("/training/numerics").asText().equals("exact")
                || job.given().at("/hosts/device").asText().equals("cuda");
        return needsPyTorch && !model.has("executor")
                ? "pytorch"
                : model.get("executor").text();
    }

    /** A model that reads text takes a CSV file's cells as they are, and a classifier's label has its usual name. */
    private static DataSpec forPretrained(DataSpec data, String task) {
        if (task.equals("imageClassification")) {
            return data;
        }
        String label = data.label() == null && task.equals("textClassification") ? "label" : data.label();
        ObjectNode reading = Json.MAPPER.valueToTree(data.reading());
        reading.putPOJO("format", ReadingOptions.Format.RECORDS);
        return data.readAs(label, Json.parse(Json.bytes(reading), ReadingOptions.class));
    }

    private static void refuseForSites(Setting job) {
        if (job.has("shards")) {
            throw new InvalidJobException(
                    "shards",
                    "cannot stand beside data.resident: each site is one shard. Remove it, and give hosts.min for the sites to wait for.");
        }
        String why = "cannot apply to data.resident: no other host has a site's rows to repeat its work on. Remove it.";
        if (job.get("replicas").whole() > 1) {
            throw job.get("replicas").invalid(why);
        }
        if (job.has("verify") && verify(job.get("verify").section()).mode() != Verify.Mode.NONE) {
            throw job.get("verify").invalid(why);
        }
    }

    private static JobSpec requireCoherent(JobSpec job) {
        if (job.replicas() > job.hosts().max()) {
            throw new InvalidJobException(
                    "replicas",
                    "is more than the " + job.hosts().max() + " hosts of hosts.max. Lower it, or raise that.");
        }
        if (job.verifies() != null && job.verify().mode() != Verify.Mode.FULL) {
            throw new InvalidJobException(
                    "verifies", "goes only with verify.mode: full. 'assay verify ID' writes both.");
        }
        if (job.continues() != null && job.weights() == null) {
            throw new InvalidJobException(
                    "continues", "goes only with model.weights. 'assay continue ID' writes both.");
        }
        if (job.isResident()) {
            requireKnownToSites(job);
        } else {
            job.requireEnoughToAggregate();
        }
        if (job.trainsInGroups()) {
            requireFitForGroups(job);
        }
        Verify verify = job.verify();
        int fewest = verify.segments() == Verify.AUTO
                ? Math.max(Verify.FEWEST_SEGMENTS, verify.checks())
                : verify.segments();
        if (fewest > job.mostSegments()) {
            throw new InvalidJobException(
                    "verify",
                    "with " + job.shards()
                            + " shards, a round's evidence would not fit in a Temporal history. Lower shards, replicas, verify.segments or verify.verifiers.");
        }
        return job;
    }

    private static void requireFitForGroups(JobSpec job) {
        Map<String, Boolean> unfit = ImmutableMap.of(
                "aggregate",
                job.aggregate().type().isRobust(),
                "sync",
                job.sync().type() != Sync.Type.ALL,
                "replicas",
                job.replicas() > 1,
                "pay",
                job.onChain() != null);
        unfit.forEach((key, isUnfit) -> {
            if (isUnfit) {
                throw new InvalidJobException(
                        key,
                        "with more than " + JobSpec.MOST_UNGROUPED_SHARDS
                                + " shards, a job takes sync: all, one replica, pay in credits, and the aggregate mean, nesterov or adam. Change it, or lower shards.");
            }
        });
    }

    private static void requireKnownToSites(JobSpec job) {
        if (job.training().monitored().takesMetrics()) {
            throw new InvalidJobException(
                    "training.monitor", "sites report only loss and accuracy. With data.resident, use one of those.");
        }
        if (ClassWeights.BALANCED.equals(job.training().classWeights())) {
            throw new InvalidJobException(
                    ClassWeights.PLACE,
                    "sites do not tell how many rows each class has. With data.resident, give a weight for each class.");
        }
        if (job.weights() != null && job.weights().keepEncoding() != null) {
            throw new InvalidJobException(
                    WeightsSpec.PLACE + ".keepEncoding",
                    "sites pool their own encoding. With data.resident, remove it.");
        }
    }

    private static String name(Setting name) {
        if (!Text.harmless(name.text()).equals(name.text())) {
            throw name.expected();
        }
        return name.isGiven() ? name.text() : "job";
    }

    private static Map<String, Object> definition(Setting model) {
        Map<String, Object> definition = Json.MAPPER.convertValue(model.given(), new TypeReference<>() {});
        definition.keySet().removeAll(List.of("executor", "weights"));
        try {
            var unusedUnlessInvalid = PackedFolder.in(definition);
        } catch (IllegalArgumentException e) {
            throw new InvalidJobException(
                    "model." + PackedFolder.KEY, "is damaged. Take it unchanged from 'assay check JOB --json'.");
        }
        return definition;
    }

    private static WeightsSpec weights(Setting weights) {
        weights.refuseBeside("job", "file");
        Setting file = weights.get("file");
        return new WeightsSpec(
                (weights.has("job") || weights.has("packed") ? file : file.required()).ifGiven(Setting::text),
                weights.get("job").ifGiven(Setting::text),
                weights.get("fresh").texts().stream().distinct().toList(),
                weights.get("packed").ifGiven(packed -> packed.packed(Weights.class)),
                weights.get("keepEncoding").flag() ? true : null);
    }

    private static JobSpec.Hosts hosts(Setting hosts) {
        int min = hosts.get("min").whole();
        List<HostName> only =
                hosts.get("only").texts().stream().distinct().map(HostName::new).toList();
        if (!only.isEmpty() && min > only.size()) {
            throw hosts.get("min").invalid("is more than the " + only.size() + " that hosts.only names. Lower it.");
        }
        int fewest = hosts.has("max") ? min : Math.max(min, only.size());
        int max = Math.max(fewest, hosts.get("max").with("minimum", min).whole());
        return new JobSpec.Hosts(
                min,
                max,
                only,
                hosts.get("device").ifGiven(Setting::text),
                hosts.get("memoryGiB").ifGiven(least -> (long) (least.number() * (1L << 30))));
    }

    private static Sync sync(Setting sync, int shards) {
        if (!sync.given().isObject()) {
            return Sync.ALL;
        }
        if (sync.given().has("quorum")) {
            return new Sync(
                    Sync.Type.QUORUM,
                    sync.get("quorum").required().with("maximum", shards).whole(),
                    0);
        }
        Setting async = sync.get("async").section();
        int buffer = async.get("buffer").with("maximum", shards).whole();
        return new Sync(Sync.Type.ASYNC, buffer, async.get("maxStaleness").whole());
    }

    private static Verify verify(Setting verify) {
        Setting segments = verify.get("segments");
        Setting checks = verify.get("checks");
        boolean auto = segments.value().isTextual();
        int most = auto ? Verify.AUTO : segments.whole();
        return new Verify(
                verify.get("mode").choice(Verify.Mode.class),
                most,
                auto
                        ? (checks.isGiven() ? checks.whole() : Verify.AUTO)
                        : checks.with("maximum", most).whole(),
                verify.get("rate").number(),
                verify.get("verifiers").whole(),
                verify.get("overlap").flag() ? null : false);
    }

    private static Aggregate aggregate(Setting aggregate, boolean resident) {
        Aggregate.Type usual = resident ? Aggregate.Type.TRIMMED_MEAN : Aggregate.Type.MEAN;
        Aggregate.Type type = aggregate.has("type") ? aggregate.get("type").choice(Aggregate.Type.class) : usual;
        aggregate.refuseKeysNotFor(type.key());
        Setting maxWeight = aggregate.get("maxWeight");
        if (!resident && maxWeight.isGiven()) {
            throw maxWeight.invalid("is for the sites of data.resident, whose rows nobody can count. Remove it.");
        }
        boolean adam = type == Aggregate.Type.ADAM;
        return new Aggregate(
                type,
                aggregate.get("trim").number(),
                aggregate.get("faulty").ifGiven(Setting::whole),
                aggregate.get("keep").whole(),
                aggregate.get("learningRate").numberOr(adam ? 0.01 : 0.7),
                aggregate.get(adam ? "beta1" : "momentum").number(),
                aggregate.get("beta2").number(),
                aggregate.get("epsilon").number(),
                maxWeight.number(),
                codec(aggregate.get("codec")));
    }

    private static @Nullable CodecSpec codec(Setting codec) {
        if (!codec.value().isObject()) {
            return codec.text().equals("none") ? null : new CodecSpec(codec.text(), null);
        }
        String name = codec.given().fieldNames().next();
        return new CodecSpec(name, codec.get(name).required().number());
    }

    private static JobSpec.Timeouts timeouts(Setting timeouts) {
        return new JobSpec.Timeouts(
                timeouts.get("heartbeat").millis(),
                timeouts.get("train").millis(),
                timeouts.get("late").millis(),
                timeouts.get("site").millis());
    }
}
