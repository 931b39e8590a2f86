package dev.weir.models.fit;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Computes the measures of a model's predictions. A measure that the rows do not define is left out. */
final class QualityMeasures {
    private static final MathContext DIGITS = new MathContext(6);

    /** The silhouette compares every pair of rows, so it is taken on no more than this many. */
    private static final int SILHOUETTE_ROWS = 2000;

    private QualityMeasures() {}

    /** @param actual the position of each row's class, which may be one that the model does not have */
    static Map<QualityMeasure, Double> ofClasses(double[] actual, List<Score> scores) {
        int classes = scores.get(0).probabilities().length;
        int size = Math.max(classes, (int) Arrays.stream(actual).max().orElseThrow() + 1);
        int[] hits = new int[size];
        int[] mentions = new int[size];
        for (int row = 0; row < actual.length; row++) {
            int predicted = (int) scores.get(row).value();
            mentions[predicted]++;
            mentions[(int) actual[row]]++;
            hits[predicted] += predicted == (int) actual[row] ? 1 : 0;
        }
        double f1 = IntStream.range(0, size)
                .filter(each -> mentions[each] > 0)
                .mapToDouble(each -> 2.0 * hits[each] / mentions[each])
                .average()
                .orElseThrow();
        return defined(Map.of(
                QualityMeasure.ACCURACY,
                (double) Arrays.stream(hits).sum() / actual.length,
                QualityMeasure.F1,
                f1,
                QualityMeasure.AUC,
                size == 2 ? areaUnderCurve(actual, scores) : Double.NaN));
    }

    /** The chance that a row of the second class gets a higher probability of it than a row of the first, with ties counted as half. */
    private static double areaUnderCurve(double[] actual, List<Score> scores) {
        double[] probabilities =
                scores.stream().mapToDouble(score -> score.probabilities()[1]).toArray();
        List<Integer> order = IntStream.range(0, actual.length)
                .boxed()
                .sorted(Comparator.comparingDouble(row -> probabilities[row]))
                .toList();
        double wins = 0;
        double negativesBelow = 0;
        for (int next = 0; next < order.size(); ) {
            double probability = probabilities[order.get(next)];
            double[] tied = new double[2];
            do {
                tied[(int) actual[order.get(next++)]]++;
            } while (next < order.size() && probabilities[order.get(next)] == probability);
            wins += tied[1] * (negativesBelow + tied[0] / 2);
            negativesBelow += tied[0];
        }
        return wins / (negativesBelow * (actual.length - negativesBelow));
    }

    static Map<QualityMeasure, Double> ofNumbers(double[] actual, List<Score> scores) {
        double squared = 0;
        double absolute = 0;
        for (int row = 0; row < actual.length; row++) {
            double error = scores.get(row).value() - actual[row];
            squared += error * error;
            absolute += Math.abs(error);
        }
        return defined(Map.of(
                QualityMeasure.R2,
                1 - squared / squaredSpread(actual),
                QualityMeasure.RMSE,
                Math.sqrt(squared / actual.length),
                QualityMeasure.MAE,
                absolute / actual.length));
    }

    /** The sum of the squared distances from the mean. Starting from the first value makes it exactly 0 if all are equal. */
    private static double squaredSpread(double[] values) {
        double[] offsets = Arrays.stream(values).map(value -> value - values[0]).toArray();
        double mean = Arrays.stream(offsets).average().orElseThrow();
        return Arrays.stream(offsets)
                .map(offset -> (offset - mean) * (offset - mean))
                .sum();
    }

    /** @param squaredError the sum of the squared distances from the points to their clusters' centres */
    static Map<QualityMeasure, Double> ofClusters(List<double[]> points, List<Score> scores, double squaredError) {
        double spread = IntStream.range(0, points.get(0).length)
                .mapToDouble(column -> squaredSpread(
                        points.stream().mapToDouble(point -> point[column]).toArray()))
                .sum();
        int[] clusters = scores.stream()
                .limit(SILHOUETTE_ROWS)
                .mapToInt(score -> (int) score.value())
                .toArray();
        return defined(Map.of(
                QualityMeasure.R2, 1 - squaredError / spread, QualityMeasure.SILHOUETTE, silhouette(points, clusters)));
    }

    private static double silhouette(List<double[]> points, int[] clusters) {
        int[] sizes = new int[Arrays.stream(clusters).max().orElseThrow() + 1];
        Arrays.stream(clusters).forEach(cluster -> sizes[cluster]++);
        double sum = 0;
        for (int row = 0; row < clusters.length; row++) {
            int own = clusters[row];
            double[] distances = new double[sizes.length];
            for (int other = 0; other < clusters.length; other++) {
                distances[clusters[other]] += Math.sqrt(KMeans.squaredDistance(points.get(row), points.get(other)));
            }
            double toNearest = IntStream.range(0, sizes.length)
                    .filter(cluster -> cluster != own && sizes[cluster] > 0)
                    .mapToDouble(cluster -> distances[cluster] / sizes[cluster])
                    .min()
                    .orElse(Double.NaN);
            // A row that is alone in its cluster counts as 0.
            double toOwn = sizes[own] == 1 ? toNearest : distances[own] / (sizes[own] - 1);
            sum += (toNearest - toOwn) / Math.max(toNearest, toOwn);
        }
        return sum / clusters.length;
    }

    /**
     * Drops the measures that are not finite, and rounds the others, so that a threshold is compared with the number that the user sees.
     */
    private static Map<QualityMeasure, Double> defined(Map<QualityMeasure, Double> all) {
        Map<QualityMeasure, Double> defined = new EnumMap<>(QualityMeasure.class);
        all.forEach((measure, value) -> {
            if (Double.isFinite(value)) {
                defined.put(measure, BigDecimal.valueOf(value).round(DIGITS).doubleValue());
            }
        });
        return defined;
    }
}
