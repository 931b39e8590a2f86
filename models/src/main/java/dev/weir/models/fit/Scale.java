package dev.weir.models.fit;

import dev.weir.api.UserException;
import java.util.Arrays;

/** Standardizes a column's values by subtracting a centre and dividing by a deviation, so that their unit does not affect a fit. */
record Scale(double centre, double deviation) {
    static final Scale NONE = new Scale(0, 1);

    /** The widest range of values that can be squared and summed without overflow. Its inverse is the narrowest that avoids underflow. */
    private static final double MAX_RANGE = 1e100;

    /**
     * The mean and the standard deviation of values that are not all the same.
     *
     * @throws UserException if they are too far apart or too close together to compute with
     */
    static Scale of(double[] values, String field) {
        double least = Arrays.stream(values).min().orElseThrow();
        double range = Arrays.stream(values).max().orElseThrow() - least;
        if (range > MAX_RANGE || range < 1 / MAX_RANGE) {
            throw new UserException("the values of \"" + field + "\" span " + range
                    + ", which is too extreme to fit a model on. Give them another unit.");
        }
        double mean = Arrays.stream(values).average().orElseThrow();
        double variance = Arrays.stream(values)
                .map(value -> (value - mean) * (value - mean))
                .average()
                .orElseThrow();
        return new Scale(mean, Math.sqrt(variance));
    }

    double apply(double value) {
        return (value - centre) / deviation;
    }

    double undo(double scaled) {
        return centre + scaled * deviation;
    }
}
