package dev.weir.models.fit;

import java.util.Arrays;
import java.util.stream.DoubleStream;

/**
 * The places at which a tree may split a column. Tribuo tries every value of a column, and for a regression each try
 * reads all the node's rows, so it is given the number of a value's bin in the place of the value.
 *
 * @param cuts in ascending order. A value that equals a cut is in the bin below it
 */
record Bins(double[] cuts) {
    /** Bins with about the same number of values each. If there are few different values, each has a bin of its own. */
    static Bins of(double[] values, int most) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        int gaps = 0;
        for (int i = 1; i < sorted.length; i++) {
            gaps += sorted[i] > sorted[i - 1] ? 1 : 0;
        }
        DoubleStream.Builder cuts = DoubleStream.builder();
        int binsLeft = most;
        int start = 0;
        for (int i = 1; i < sorted.length; i++) {
            if (sorted[i] > sorted[i - 1]) {
                if (gaps < binsLeft || (long) (i - start) * binsLeft >= sorted.length - start) {
                    cuts.add(between(sorted[i - 1], sorted[i]));
                    binsLeft--;
                    start = i;
                }
                gaps--;
            }
        }
        return new Bins(cuts.build().toArray());
    }

    /** The middle of two neighbouring doubles may round up to the upper one, which must stay above the cut. */
    private static double between(double lower, double upper) {
        double middle = lower / 2 + upper / 2;
        return middle >= lower && middle < upper ? middle : lower;
    }

    int binOf(double value) {
        int found = Arrays.binarySearch(cuts, value);
        return found >= 0 ? found : -found - 1;
    }

    /** The largest value whose bin has a number that is not above this one. */
    double upperBound(double bin) {
        return cuts[(int) bin];
    }
}
