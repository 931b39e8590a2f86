package dev.weir.models.fit;

import java.util.Map;
import org.tribuo.classification.Label;

/**
 * What a model predicts for one row.
 *
 * @param value a number, or the position of a class or a cluster
 * @param probabilities the probability of each class, by its position. It is empty unless the model is a classifier
 */
record Score(double value, double[] probabilities) {
    static Score of(double value) {
        return new Score(value, new double[0]);
    }

    static Score of(Label predicted, Map<String, Label> scores, int classes) {
        double[] probabilities = new double[classes];
        scores.values().forEach(label -> probabilities[Examples.classOf(label)] = label.getScore());
        return new Score(Examples.classOf(predicted), probabilities);
    }
}
