package dev.assay.executor.drill;

import java.util.Locale;

/** The ways in which a host can be told to misbehave. */
public enum Drill {
    /** Does no training, as trainer or as verifier. */
    LAZY,
    /** Does no training, and adds noise so that it seems to move. */
    NOISE,
    /** Trains, and turns a weight into NaN in one segment. */
    NAN,
    /** Takes each segment's step in the opposite direction. */
    SIGNFLIP,
    /** Trains on wrong labels. */
    LABELFLIP,
    /** Trains every other segment. */
    HALF,
    /** Takes a small false step in one segment, and is otherwise honest. */
    ONESEGMENT,
    /** Trains once, and hands that result in ever after. */
    COPY,
    /** Sends malformed replies. The host does that itself, since it takes no model. */
    GARBAGE,
    /** Keeps sending heartbeats, and never finishes training. */
    HANG,
    /** Dies while training. */
    CRASH,
    /** Trains honestly, and lies as a verifier. */
    SLANDER,
    /** Plants a backdoor of twelve median segments, cut up so that it is least likely to be drawn. */
    BACKDOOR,
    /** Falsifies the optimizer's state in one segment, and trains truly from there. */
    OPTIMIZER,
    /** Is honest for three rounds, and then lazy. */
    SLEEPER,
    /** Trains honestly, and is as slow to open and to replay as its deadlines allow. The host does that itself. */
    DAWDLE;

    /** The name on the command line. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
