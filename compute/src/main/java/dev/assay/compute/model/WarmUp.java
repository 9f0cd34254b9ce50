package dev.assay.compute.model;

import dev.assay.crypto.DataKey;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Statement;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.tensor.Geometry;
import dev.assay.tensor.Safetensors;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;

/**
 * Gets a round's heavy loops compiled before the first job comes. Until then the JDK's AES-GCM is twenty times slower,
 * and compiling it while training takes the very core that training needs.
 */
public final class WarmUp {
    private static final int VALUES = 1 << 18;
    private static final int TURNS = 100;

    private WarmUp() {}

    public static void run() {
        // The quick compiler alone makes nothing faster with practice.
        if (ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-XX:TieredStopAtLevel=1")) {
            return;
        }
        Identity identity = Identity.generate();
        Tensors weights = new Tensors(Map.of("weight", Tensor.ofFloats(List.of(VALUES), new float[VALUES])));
        for (int turn = 0; turn < TURNS; turn++) {
            DataKey key = identity.unwrap(identity.publicIdentity().wrap(DataKey.generate(), "warm-up"), "warm-up");
            Tensors back = Safetensors.decode(key.decrypt(key.encrypt(Safetensors.encode(weights))));
            Statement statement = Statement.of("assay/warm-up")
                    .hash(Safetensors.sha256(back))
                    .decimal(Geometry.distance(weights, back));
            identity.publicIdentity().verify(statement, identity.sign(statement));
        }
    }
}
