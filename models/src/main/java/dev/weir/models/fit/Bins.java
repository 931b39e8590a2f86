package dev.weir.models.fit;

import java.util.Arrays;
import java.util.stream.DoubleStream;

/**
 * The points at which a tree may split a column. Tribuo tries every value of a column, and for a regression each try reads all the node's
 * rows. To limit the tries, it is given each value's bin number instead of the value.
 *
 * @param cuts the boundaries between bins, in ascending order. A value that equals a cut is in the bin below it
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

    /** Returns a cut between two values. The midpoint of adjacent doubles may round up to the upper one, and then the lower one is used. */
    private static double between(double lower, double upper) {
        double middle = lower / 2 + upper / 2;
        return middle >= lower && middle < upper ? middle : lower;
    }

    int binOf(double value) {
        int found = Arrays.binarySearch(cuts, value);
        return found >= 0 ? found : -found - 1;
    }

    /** Converts a split point among bin numbers to the largest value that falls on its lower side. */
    double upperBound(double bin) {
        return cuts[(int) bin];
    }
}
