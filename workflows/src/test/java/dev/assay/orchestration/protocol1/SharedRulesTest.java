package dev.assay.orchestration.protocol1;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Signature;
import dev.assay.workflow.Examples;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.ledger.Price;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.pool.Conduct;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.pool.Paces;
import dev.assay.workflow.pool.Placement;
import dev.assay.workflow.spec.Batching;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.verification.Checks;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Draw;
import dev.assay.workflow.verification.Odds;
import dev.assay.workflow.verification.Screens;
import dev.assay.workflow.verification.Suspicion;
import dev.assay.workflow.verification.UpdateStatistics;
import dev.assay.workflow.work.Calibration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Protocol 1 calls these rules, also on paths that no stored bundle takes. If one of them has to change, copy the old
 * rule into this package and point this test at the copy. Never change a fingerprint.
 */
class SharedRulesTest {
    private static final List<HostName> HOSTS =
            Stream.of("a", "b", "c", "d").map(HostName::new).toList();

    private static final PublicIdentity KEYS = Identity.generate().publicIdentity();

    private final Random random = new Random(1);

    @Test
    void drawsAndOdds() {
        assertFingerprint("5af200662900", () -> {
            Verify verify = new Verify(
                    List.of(Verify.Mode.values()).get(random.nextInt(3)),
                    20,
                    1 + random.nextInt(8),
                    random.nextDouble(),
                    1);
            int segments = 1 + random.nextInt(20);
            Draw draw = Draw.of(
                    new Signature(Examples.hash("" + random.nextLong()).hex().repeat(2)), verify, segments);
            return List.of(
                    draw.segments(),
                    draw.openings(),
                    draw.verifiers(HOSTS),
                    Math.round(1e9 * Odds.of(verify, segments).halfFake()));
        });
    }

    @Test
    void checksAndScreens() {
        assertFingerprint("e7371c94ec61", () -> {
            Commitment commitment = new Commitment(
                    Examples.TASK,
                    Examples.boundaries(
                            random.doubles(9).map(u -> StrictMath.exp(3 * u)).toArray()),
                    Examples.UPLOAD,
                    new Signature("00".repeat(64)));
            List<UpdateStatistics> updates = Stream.generate(() -> new UpdateStatistics(
                            random.nextDouble(), 2 * random.nextDouble() - 1, 3 * random.nextDouble()))
                    .limit(3)
                    .toList();
            return List.of(
                    Checks.norms(commitment, 100 * random.nextDouble()).isPresent(),
                    SegmentScreenV1.hasOutsizedSegment(commitment, 8),
                    SegmentScreenV1.warmUp(commitment, 8),
                    Screens.update(0, updates, 1).map(Suspicion::name).orElse(""));
        });
    }

    @Test
    void conductOfHosts() {
        assertFingerprint("5f710b9297ac", () -> {
            Conduct known = new Conduct(random.nextInt(8), random.nextInt(8), random.nextInt(8), 0, 0);
            Conduct after = known.afterLoss(1_000, random.nextInt(5_000)).afterMissedDeadline();
            return List.of(
                    after.restsUntil(),
                    after.shutOutUntil(),
                    after.pause().toMillis(),
                    after.patience(),
                    known.afterDawdling(0, random.nextInt(5_000)).restsUntil());
        });
    }

    @Test
    void pacesAndPlacement() {
        Paces paces = new Paces(Map.of());
        Placement placement = new Placement(Map.of());
        assertFingerprint("eb5576ac9c16", () -> {
            List<HeldHost> held = HOSTS.stream()
                    .map(name -> new HeldHost(
                            new HostIdentity(name, KEYS),
                            new Lease(Examples.TASK.job(), 0, 0),
                            new Calibration(Examples.hash(""), true, StrictMath.exp(4 * random.nextDouble()) / 100, ""),
                            false))
                    .toList();
            paces.record(HOSTS.get(random.nextInt(3)), 10, random.nextInt(5_000), random.nextInt(50_000));
            Map<HostName, Integer> slowness = paces.slowness(held, 10, 100, random.nextInt(50_000));
            placement.spread(9, HOSTS, slowness::get);
            return List.of(
                    slowness,
                    placement.save(),
                    Math.round(paces.expectedMillis(HOSTS.get(0), 10, 0).orElseThrow()));
        });
    }

    @Test
    void pay() {
        assertFingerprint("041385f550e8", () -> {
            Price price = new Price(1e6 * random.nextDouble(), random.nextInt(1_000_000_000));
            Batching batching = new Batching(1 + random.nextInt(500), 1 + random.nextInt(64));
            long rows = batching.rowsBefore(random.nextInt(1_000));
            return List.of(rows, price.pay(rows), price.cover(rows));
        });
    }

    private static void assertFingerprint(String expected, Supplier<Object> sample) {
        assertThat(Sha256.of(Json.bytes(Stream.generate(sample).limit(500).toList()))
                        .abbreviated())
                .isEqualTo(expected);
    }
}
