package dev.weir.models.fit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class QualityMeasuresTest {
    private static List<Score> values(double... predicted) {
        return DoubleStream.of(predicted).mapToObj(Score::of).toList();
    }

    private static List<Score> probabilities(double... ofSecondClass) {
        return DoubleStream.of(ofSecondClass)
                .mapToObj(chance -> new Score(chance > 0.5 ? 1 : 0, new double[] {1 - chance, chance}))
                .toList();
    }

    @Test
    void aTieCountsAsHalfInTheAreaUnderTheCurve() {
        assertThat(QualityMeasures.ofClasses(new double[] {0, 0, 1, 1}, probabilities(0.1, 0.4, 0.4, 0.8)))
                .isEqualTo(
                        Map.of(QualityMeasure.ACCURACY, 0.75, QualityMeasure.F1, 0.733333, QualityMeasure.AUC, 0.875));
    }

    @Test
    void aClassThatTheModelLacksIsAMistake() {
        assertThat(QualityMeasures.ofClasses(new double[] {0, 2}, probabilities(0.1, 0.1)))
                .isEqualTo(Map.of(QualityMeasure.ACCURACY, 0.5, QualityMeasure.F1, 0.333333));
    }

    @Test
    void aRegressionHasItsErrors() {
        assertThat(QualityMeasures.ofNumbers(new double[] {3, -0.5, 2, 7}, values(2.5, 0, 2, 8)))
                .isEqualTo(Map.of(QualityMeasure.R2, 0.948608, QualityMeasure.RMSE, 0.612372, QualityMeasure.MAE, 0.5));
    }

    @Test
    void aMeasureThatTheRowsDoNotDefineIsLeftOut() {
        assertThat(QualityMeasures.ofNumbers(new double[] {0.1, 0.1, 0.1}, values(1, 2, 3)))
                .containsOnlyKeys(QualityMeasure.RMSE, QualityMeasure.MAE);
        assertThat(QualityMeasures.ofClasses(new double[] {1, 1}, probabilities(0.2, 0.9)))
                .containsOnlyKeys(QualityMeasure.ACCURACY, QualityMeasure.F1);
    }

    @Test
    void aRowAloneInItsClusterAddsNothingToTheSilhouette() {
        List<double[]> points = List.of(new double[] {0}, new double[] {2}, new double[] {10});
        // The three rows have (10 - 2) / 10, (8 - 2) / 8 and 0.
        assertThat(QualityMeasures.ofClusters(points, values(0, 0, 1), 2))
                .isEqualTo(Map.of(QualityMeasure.SILHOUETTE, 0.516667, QualityMeasure.R2, 0.964286));
    }
}
