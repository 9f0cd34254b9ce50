package dev.assay.workflow.spec;

/**
 * How the learning rate changes over a job. It uses {@link StrictMath}, since a verifier has to get the trainer's bits.
 *
 * @param warmupSteps over how many of a shard's first steps the rate rises to its full value
 * @param rounds how long the decay lasts, or for {@code STEP} how long each stair does
 * @param factor the share of the rate that is left after those rounds
 */
public record RateSchedule(Type type, int warmupSteps, int rounds, double factor) {
    public static final RateSchedule CONSTANT = new RateSchedule(Type.CONSTANT, 0, 1, 1);

    public enum Type {
        CONSTANT,
        COSINE,
        LINEAR,
        STEP
    }

    /**
     * The share of the learning rate that a step gets.
     *
     * @param round counted from 1
     * @param step counted from 0 within the round
     */
    public double share(int round, int step, int stepsPerRound) {
        long taken = (round - 1L) * stepsPerRound + step;
        if (taken < warmupSteps) {
            return (taken + 1.0) / warmupSteps * (type == Type.STEP ? stair(round) : 1);
        }
        double elapsed = (double) (taken - warmupSteps) / ((long) rounds * stepsPerRound - warmupSteps);
        return switch (type) {
            case CONSTANT -> 1;
            case COSINE -> factor + (1 - factor) * (1 + StrictMath.cos(StrictMath.PI * elapsed)) / 2;
            case LINEAR -> factor + (1 - factor) * (1 - elapsed);
            case STEP -> stair(round);
        };
    }

    private double stair(int round) {
        int stairs = (round - 1) / rounds;
        return StrictMath.pow(factor, stairs);
    }
}
