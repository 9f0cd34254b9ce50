package dev.assay.workflow.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.executor.Optimizer;
import dev.assay.workflow.Examples;
import dev.assay.workflow.Mutations;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobParserTest {
    private static final String EVERY_KEY = """
            {version: 1, name: 'all', data: {path: 'rows.csv', label: 'kind', partition: {dirichlet: 0.3}},
             model: {executor: 'pytorch', file: 'model.py', weights: {job: 'earlier-1', fresh: ['head', 3]}},
             training: {rounds: 3, stepsPerRound: 50, batchSize: 8, seed: -9000000000, targetAccuracy: 0.9,
               optimizer: {type: 'adamw', learningRate: 0.5, weightDecay: 0.25, beta1: 0.7, beta2: 0.8, epsilon: 1e-3, clipNorm: 2, proximal: 0.1},
               schedule: {type: 'cosine', warmupSteps: 20, finalFactor: 0.125},
               earlyStopping: {patience: 4, minChange: 0.01}, keep: 'last'},
             shards: 5, estimators: 9, pay: {creditsPerTflop: 2.5}, hosts: {min: 2, max: 4, only: ['b', 'a', 'b'], device: 'cuda'}, replicas: 2,
             sync: {async: {buffer: 3, maxStaleness: 6}}, verify: {mode: 'full', segments: 30, checks: 6, rate: 0.5, verifiers: 7},
             aggregate: {type: 'adam', learningRate: 0.03, beta1: 0.5, beta2: 0.6, epsilon: 0.2}, codec: {topK: 0.05},
             timeouts: {heartbeat: '1500ms', train: '30m', late: '7s', site: '2m'}}
            """;

    @Test
    void onlyDataAndModelAreNeeded() {
        assertThat(parse(""))
                .isEqualTo(new JobSpec(
                        "job",
                        new DataSpec("rows.csv", null, null),
                        "djl",
                        Map.of("layers", List.of("relu")),
                        null,
                        new JobSpec.Training(
                                10,
                                null,
                                null,
                                64,
                                0.02,
                                RateSchedule.CONSTANT,
                                new Optimizer(Optimizer.Type.SGD, 0.9, 0, 0.9, 0.999, 1e-8),
                                1,
                                null,
                                null,
                                false),
                        2,
                        new JobSpec.Hosts(1, 8, List.of(), null),
                        1,
                        Sync.ALL,
                        new Verify(Verify.Mode.SAMPLE, Verify.AUTO, Verify.AUTO, 1, 1),
                        new Aggregate(Aggregate.Type.MEAN, 0.2, null, 1, 0.7, 0.9, 0.99, 1e-3, 2),
                        null,
                        new JobSpec.Timeouts(10_000, 86_400_000, 1_000, 300_000),
                        3,
                        0));
    }

    @Test
    void everyKeyReachesItsOwnField() {
        assertThat(JobParser.parse(tree(EVERY_KEY)))
                .isEqualTo(new JobSpec(
                        "all",
                        new DataSpec(
                                "rows.csv",
                                "kind",
                                ReadingOptions.DETECTED,
                                new Partition(Partition.Type.DIRICHLET, 0.3),
                                null,
                                null),
                        "pytorch",
                        Map.of("file", "model.py"),
                        new WeightsSpec(null, "earlier-1", List.of("head", "3"), null),
                        new JobSpec.Training(
                                3,
                                null,
                                50,
                                8,
                                0.5,
                                new RateSchedule(RateSchedule.Type.COSINE, 20, 3, 0.125),
                                new Optimizer(Optimizer.Type.ADAMW, 0, 0.25, 0.7, 0.8, 1e-3, 2, 0.1),
                                -9_000_000_000L,
                                0.9,
                                new JobSpec.EarlyStopping(4, 0.01),
                                false),
                        5,
                        new JobSpec.Hosts(2, 4, List.of(new HostName("b"), new HostName("a")), "cuda"),
                        2,
                        new Sync(Sync.Type.ASYNC, 3, 6),
                        new Verify(Verify.Mode.FULL, 30, 6, 0.5, 7),
                        new Aggregate(Aggregate.Type.ADAM, 0.2, null, 1, 0.03, 0.5, 0.6, 0.2, 2),
                        new CodecSpec("topK", 0.05),
                        new JobSpec.Timeouts(1_500, 1_800_000, 7_000, 120_000),
                        9,
                        2.5));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "['flatten', {linear: 200}, 'relu', {linear: 200}, 'relu', {linear: 10}]",
                "[{conv2d: {filters: 16, kernel: 5}}, 'relu', {maxPool: 2}, 'flatten', {linear: 10}]"
            })
    void referenceJobHandsItsLayersOnUnchanged(String layers) {
        JobSpec job = parse("name: 'fashion', data: {path: 'fashion-mnist'}, model: {layers: " + layers + "}," + """
                training: {rounds: 6, epochsPerRound: 1, batchSize: 64, seed: 1,
                  optimizer: {type: 'sgd', learningRate: 0.02, momentum: 0.9}},
                shards: 2, verify: {mode: 'sample', segments: 20, checks: 2}
                """);
        assertThat(Json.MAPPER.<JsonNode>valueToTree(job.model())).isEqualTo(tree("{layers: " + layers + "}"));
        assertThat(job.training().rounds()).isEqualTo(6);
        assertThat(job.training().optimizer().momentum()).isEqualTo(0.9);
        assertThat(job.training().stepsFor(30_000)).isEqualTo(469);
    }

    @ParameterizedTest
    @CsvSource({"sgd,0.02,0", "adam,0.001,0", "adamw,0.001,0.01"})
    void namedOptimizerHasDefaultsOfItsOwnAndNoMomentum(String type, double learningRate, double weightDecay) {
        JobSpec.Training training =
                parse("training: {optimizer: {type: '" + type + "'}}").training();
        assertThat(training.learningRate()).isEqualTo(learningRate);
        assertThat(training.optimizer().weightDecay()).isEqualTo(weightDecay);
        assertThat(training.optimizer().momentum()).isZero();
    }

    @Test
    void defaultsGiveWayToWhatIsStated() {
        assertThat(parse("verify: {segments: 1}").verify().checks()).isEqualTo(1);
        assertThat(parse("hosts: {min: 12}").hosts().max()).isEqualTo(12);
        assertThat(parse("hosts: {only: [1, 2, 3, 4, 5, 6, 7, 8, 9]}").hosts().max())
                .isEqualTo(9);
        assertThat(parse("training: {epochsPerRound: 3}").training().stepsFor(640))
                .isEqualTo(30);
        assertThat(parse("training: {stepsPerRound: 7}").training().stepsFor(640))
                .isEqualTo(7);
    }

    @Test
    void earlyStoppingKeepsTheBestRoundUnlessToldOtherwise() {
        JobSpec.Training training = parse("training: {earlyStopping: {}}").training();

        assertThat(training.earlyStopping()).isEqualTo(new JobSpec.EarlyStopping(3, 0));
        assertThat(training.keepBest()).isTrue();
    }

    @Test
    void weightsMayBeNamedAloneAndAreKeptFromTheExecutor() {
        JobSpec job = parse("model: {layers: ['relu'], weights: 'start.safetensors'}");

        assertThat(job.weights()).isEqualTo(new WeightsSpec("start.safetensors", null, List.of(), null));
        assertThat(job.model()).containsOnlyKeys("layers");
    }

    @Test
    void scheduleMayBeNamedAlone() {
        assertThat(parse("training: {rounds: 7, schedule: 'linear'}").training().schedule())
                .isEqualTo(new RateSchedule(RateSchedule.Type.LINEAR, 0, 7, 0));
        assertThat(parse("training: {schedule: {type: 'step', everyRounds: 3}}")
                        .training()
                        .schedule())
                .isEqualTo(new RateSchedule(RateSchedule.Type.STEP, 0, 3, 0.1));
    }

    @Test
    void keyWithoutAValueCountsAsAbsent() {
        assertThat(parse("name: null, training: null, verify: {checks: null}, pay: null"))
                .isEqualTo(parse(""));
    }

    @Test
    void packedDataNeedsNoPath() {
        assertThat(parse("data: {packed: " + Json.pretty(Examples.UPLOAD) + "}")
                        .data()
                        .packed())
                .isEqualTo(Examples.UPLOAD);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            shard: 2 | shard | unknown key. Did you mean 'shards'?
            training: {batch_size: 2} | training.batch_size | Did you mean 'batchSize'?
            training: {optimizer: {momentun: 0}} | training.optimizer.momentun | Did you mean 'momentum'?
            timeouts: {everything: '1s'} | timeouts.everything | Use one of: heartbeat, late, site, train.
            verify: {mode: 'ful'} | verify.mode | unknown value 'ful'. Did you mean 'full'?
            hosts: {device: 'graphics'} | hosts.device | Use one of: cpu, cuda.
            data: null | data | is missing
            model: null | model | is missing
            data: {label: 'kind'} | data.path | is missing
            data: 'rows.csv' | data | expected keys with values, found the text 'rows.csv'
            model: ['relu'] | model | expected keys with values, found a list
            data: {path: ' '} | data.path | expected some text
            data: {packed: {key: 'ab'}} | data.packed | is damaged
            name: 'two\\nlines' | name | printable characters
            shards: 0 | shards | from 1 to 1024, found 0
            shards: 257, aggregate: 'median' | aggregate | with more than 256 shards
            shards: 1025 | shards | from 1 to 1024, found 1025
            shards: 2.5 | shards | a whole number
            shards: '2' | shards | found the text '2'
            shards: 4294967298 | shards | a whole number
            training: {seed: 99999999999999999999} | training.seed | a whole number
            training: {epochsPerRound: 1, stepsPerRound: 1} | training.stepsPerRound | Keep one of the two
            training: {targetAccuracy: 90} | training.targetAccuracy | above 0 and at most 1
            training: {optimizer: {learningRate: 0}} | training.optimizer.learningRate | above 0
            training: {optimizer: {learningRate: 1e999}} | training.optimizer.learningRate | found Infinity
            training: {optimizer: {momentum: 1}} | training.optimizer.momentum | and below 1
            training: {optimizer: {weightDecay: -1}} | training.optimizer.weightDecay | 0 or more
            training: {optimizer: {beta1: 0.5}} | training.optimizer.beta1 | no option of sgd
            training: {optimizer: {type: 'adam', momentum: 0}} | training.optimizer.momentum | no option of adam
            training: {optimizer: {clipNorm: 0}} | training.optimizer.clipNorm | above 0
            training: {schedule: 'cosin'} | training.schedule.type | Did you mean 'cosine'?
            training: {schedule: 'step'} | training.schedule.everyRounds | is missing
            training: {schedule: {type: 'linear', factor: 0.5}} | training.schedule.factor | no option of linear
            training: {schedule: {finalFactor: 0.5}} | training.schedule.finalFactor | no option of constant
            training: {earlyStopping: {patience: 0}} | training.earlyStopping.patience | from 1 to 5000
            training: {earlyStopping: {minDelta: 0}} | training.earlyStopping.minDelta | minChange
            training: {keep: 'first'} | training.keep | unknown value
            model: {weights: {}} | model.weights.file | is missing
            model: {weights: {file: 'a', job: 'b'}} | model.weights.job | Keep one of the two
            model: {weights: {file: 'a', fresh: 'head'}} | model.weights.fresh | a list
            model: {weights: {packed: {}}} | model.weights.packed | is damaged
            hosts: {min: 3, max: 2} | hosts.max | from 3 to 1000
            hosts: {min: 2, only: ['a', 'a']} | hosts.min | more than the 1 that hosts.only names
            hosts: {only: []} | hosts.only | one or more host names
            hosts: {only: 'a'} | hosts.only | a list
            hosts: {only: ['../a']} | hosts.only | found the text '../a'
            verify: {segments: 4, checks: 5} | verify.checks | from 1 to 4
            verify: {rate: 0} | verify.rate | above 0 and at most 1
            timeouts: {heartbeat: 10} | timeouts.heartbeat | such as 10s
            timeouts: {heartbeat: '999ms'} | timeouts.heartbeat | from 1s
            timeouts: {train: '1000h'} | timeouts.train | to 720h
            version: 2 | version | the one value that this version of Assay supports
            replicas: 9 | replicas | more than the 8 hosts
            sync: {quorum: 3} | sync.quorum | from 1 to 2
            sync: 'quorum' | sync | expected all, {quorum: 3}
            sync: {async: {bufer: 1}} | sync.async.bufer | Did you mean 'buffer'
            codec: {topK: 0.1, int8: 1} | codec | one name with its setting
            codec: {topK: 'few'} | codec.topK | expected a number
            aggregate: {type: 'krum'} | aggregate | needs 3 updates
            shards: 6, aggregate: {type: 'krum', faulty: 2} | aggregate | needs 7 updates
            aggregate: {type: 'median', trim: 0.1} | aggregate.trim | is no option of median
            aggregate: {type: 'trimmedMean', trim: 0.5} | aggregate.trim | below 0.5
            aggregate: {maxWeight: 3} | aggregate.maxWeight | is for the sites
            data: {path: 'a', partition: 'dirichlet'} | data.partition | needs its concentration
            data: {resident: 'a', path: 'a'} | data.path | cannot stand beside resident
            data: {resident: 'a'}, shards: 3 | shards | each site is one shard
            data: {resident: 'a'}, replicas: 2 | replicas | no other host has
            data: {resident: 'a'}, verify: {mode: 'full'} | verify | no other host has
            pay: {creditsPerTflop: 0} | pay.creditsPerTflop | expected a number above 0
            pay: {creditsPerTflop: 1e300} | pay.creditsPerTflop | at most 1.0E15
            training: {optimizer: {learningRate: 1e300}} | training.optimizer.learningRate | at most 3.4E38
            training: {optimizer: {weightDecay: 1e300}} | training.optimizer.weightDecay | at most 3.4E38
            training: {optimizer: {proximal: 1e300}} | training.optimizer.proximal | at most 3.4E38
            training: {optimizer: {type: 'adam', epsilon: 1e300}} | training.optimizer.epsilon | at most 3.4E38
            aggregate: {type: 'adam', learningRate: 1e300} | aggregate.learningRate | at most 3.4E38
            aggregate: {type: 'adam', epsilon: 1e300} | aggregate.epsilon | at most 3.4E38
            pay: {} | pay.creditsPerTflop | is missing
            """)
    void mistakeIsRefusedWithItsPlace(String keys, String place, String words) {
        assertThatThrownBy(() -> parse(keys))
                .hasMessageStartingWith(place + ": ")
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(
                        InvalidJobException.class,
                        refusal -> assertThat(refusal.place()).isEqualTo(place));
    }

    @Test
    void inputThatIsNoJobIsRefused() {
        assertThatThrownBy(() -> JobParser.parse(null)).hasMessageStartingWith("data: is missing");
        assertThatThrownBy(() -> JobParser.parse(tree("[]"))).hasMessage("expected keys with values, found a list");
    }

    @Test
    void anyTreeGivesAJobOrAHarmlessRefusal() {
        ObjectNode job = (ObjectNode) tree(EVERY_KEY);
        job.withObjectProperty("data").set("packed", Json.MAPPER.valueToTree(Examples.UPLOAD));
        int accepted = 0;
        List<JsonNode> trees = Mutations.trees(job, new Random(1), 2_000);
        for (JsonNode tree : trees) {
            Throwable refusal = catchThrowable(() -> JobParser.parse(tree));
            if (refusal == null) {
                accepted++;
            } else {
                assertThat(refusal).as(tree::toString).isInstanceOf(InvalidJobException.class);
                assertThat(refusal.getMessage()).doesNotContain("\033", "\n").hasSizeLessThan(1_000);
            }
        }
        assertThat(accepted).isBetween(100, trees.size() / 2);
    }

    /** The smallest job, with these keys added or replaced. */
    private static JobSpec parse(String keys) {
        ObjectNode job = (ObjectNode) tree("{data: {path: 'rows.csv'}, model: {layers: ['relu']}}");
        return JobParser.parse(job.setAll((ObjectNode) tree("{" + keys + "}")));
    }

    private static JsonNode tree(String relaxedJson) {
        try {
            return Json.MAPPER
                    .reader()
                    .withFeatures(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
                    .readTree(relaxedJson);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
