package dev.weir.models.fit;

import java.util.Arrays;

/**
 * Uncorrelated columns that span the same space as a sample's own, found by the modified Gram-Schmidt process. Least squares on them
 * gives the same predictions, and an iterative solver finds it exactly however closely the sample's columns follow each other.
 */
final class OrthogonalBasis {
    /** A column whose deviation is below this, once the earlier columns are subtracted, is their linear combination apart from rounding. */
    private static final double LEAST_DEVIATION = 1e-9;

    private final double[] means;

    /**
     * {@code factors[j][k]} is the coefficient of basis column k in sample column j. {@code factors[j][j]} is 0 if column j is a linear
     * combination of the earlier columns.
     */
    private final double[][] factors;

    /**
     * @param columns the sample's columns, each with a standard deviation of about 1. The arrays are overwritten
     */
    OrthogonalBasis(double[][] columns) {
        means = new double[columns.length];
        factors = new double[columns.length][];
        for (int j = 0; j < columns.length; j++) {
            double[] column = columns[j];
            double mean = Arrays.stream(column).average().orElseThrow();
            Arrays.setAll(column, row -> column[row] - mean);
            means[j] = mean;
            factors[j] = new double[j + 1];
            for (int k = 0; k < j; k++) {
                factors[j][k] = meanProduct(column, columns[k]);
                for (int row = 0; row < column.length; row++) {
                    column[row] -= factors[j][k] * columns[k][row];
                }
            }
            double deviation = Math.sqrt(meanProduct(column, column));
            factors[j][j] = deviation < LEAST_DEVIATION ? 0 : deviation;
            for (int row = 0; row < column.length; row++) {
                column[row] = divide(column[row], j);
            }
        }
    }

    private static double meanProduct(double[] first, double[] second) {
        double sum = 0;
        for (int row = 0; row < first.length; row++) {
            sum += first[row] * second[row];
        }
        return sum / first.length;
    }

    private double divide(double value, int column) {
        return factors[column][column] == 0 ? 0 : value / factors[column][column];
    }

    /** A row's values in the basis. */
    double[] coordinates(double[] values) {
        double[] coordinates = new double[values.length];
        for (int j = 0; j < values.length; j++) {
            double rest = values[j] - means[j];
            for (int k = 0; k < j; k++) {
                rest -= factors[j][k] * coordinates[k];
            }
            coordinates[j] = divide(rest, j);
        }
        return coordinates;
    }

    /**
     * Converts weights of the basis columns to weights of the sample's columns that predict the same. In both, the intercept comes last.
     */
    double[] originalWeights(double[] inBasis) {
        double[] weights = inBasis.clone();
        for (int j = means.length - 1; j >= 0; j--) {
            weights[j] = divide(weights[j], j);
            for (int k = 0; k < j; k++) {
                weights[k] -= factors[j][k] * weights[j];
            }
            weights[means.length] -= weights[j] * means[j];
        }
        return weights;
    }
}
