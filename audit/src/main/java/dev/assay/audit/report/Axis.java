package dev.assay.audit.report;

import java.math.BigDecimal;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** A range of values that ends on round numbers, with a tick at each step. */
record Axis(double low, double high, double step) {
    /** A labelled place, in percent of the chart's width or height. */
    record Tick(String at, String label) {}

    static Axis covering(double least, double most, int steps) {
        double step = roundStep((most > least ? most - least : Math.max(Math.abs(most), 1e-3)) / steps);
        double low = Math.floor(least / step) * step;
        return new Axis(low, Math.max(low + step, Math.ceil(most / step) * step), step);
    }

    /** The least of 1, 2, 5, 10, 20 and so on that is no smaller. */
    static double roundStep(double least) {
        double unit = Math.pow(10, Math.floor(Math.log10(least)));
        return DoubleStream.of(1, 2, 5)
                .map(factor -> factor * unit)
                .filter(step -> step >= least)
                .findFirst()
                .orElse(10 * unit);
    }

    /** From 0 at the low end to 1 at the high one. */
    double share(double value) {
        return (value - low) / (high - low);
    }

    DoubleStream ticks() {
        return LongStream.rangeClosed(0, Math.round((high - low) / step))
                .mapToDouble(index -> low + (double) index * step);
    }

    /** A share as a length in an SVG, in percent. */
    static String percent(double share) {
        return BigDecimal.valueOf(Math.round(share * 1e5), 3).toPlainString();
    }
}
