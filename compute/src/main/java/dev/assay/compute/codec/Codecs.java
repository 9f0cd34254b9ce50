package dev.assay.compute.codec;

import dev.assay.executor.Codec;
import dev.assay.executor.Spelling;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.CodecSpec;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.work.Coding;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The codecs that a process has, by name. */
public final class Codecs {
    private final SortedMap<String, Function<OptionalDouble, Codec>> known = new TreeMap<>();

    /** Assay's own and these, which may not take a name twice. */
    public Codecs(Iterable<? extends Codec.Provider> plugins) {
        Map.of("fp16", new HalfCodec(), "int8", Quantiser.INT8, "int4", Quantiser.INT4, "ternary", Quantiser.TERNARY)
                .forEach((name, codec) -> known.put(name, setting -> withoutSetting(codec, setting)));
        known.put("topK", Codecs::topK);
        for (Codec.Provider plugin : plugins) {
            if (plugin.name().equals("none") || known.put(plugin.name(), plugin::create) != null) {
                throw new IllegalStateException("two codecs are named '" + Text.harmless(plugin.name())
                        + "'. Remove the jar of " + plugin.getClass().getName() + " from the plug-ins.");
            }
        }
    }

    Set<String> names() {
        return known.keySet();
    }

    public UpdateCoder coder(Coding coding) {
        return coder(coding, "codec");
    }

    /** Returns the coder, or throws {@link InvalidJobException} for this place in the job file. */
    public UpdateCoder coder(Coding coding, String place) {
        CodecSpec spec = coding.codec();
        Function<OptionalDouble, Codec> provider = known.get(spec.name());
        if (provider == null) {
            throw new InvalidJobException(
                    place,
                    "unknown codec '" + Text.harmless(spec.name()) + "'. "
                            + Spelling.suggest(
                                    spec.name(),
                                    Stream.concat(Stream.of("none"), known.keySet().stream())
                                            .toList()));
        }
        try {
            return new UpdateCoder(
                    provider.apply(spec.setting() == null ? OptionalDouble.empty() : OptionalDouble.of(spec.setting())),
                    Set.copyOf(coding.buffers()));
        } catch (IllegalArgumentException e) {
            throw new InvalidJobException(place, Text.harmless(spec.name() + " " + e.getMessage()));
        }
    }

    private static Codec withoutSetting(Codec codec, OptionalDouble setting) {
        if (setting.isPresent()) {
            throw new IllegalArgumentException("takes no setting. Give its name alone.");
        }
        return codec;
    }

    /** A value and its position take half as much again as the value alone. */
    private static Codec topK(OptionalDouble share) {
        if (share.isEmpty() || share.getAsDouble() <= 0 || share.getAsDouble() > 0.5) {
            throw new IllegalArgumentException(
                    "needs the share to keep, above 0 and at most 0.5, as in codec: {topK: 0.05}.");
        }
        return new TopKCodec(share.getAsDouble());
    }
}
