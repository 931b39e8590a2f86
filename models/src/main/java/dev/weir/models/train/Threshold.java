package dev.weir.models.train;

import dev.weir.api.UserException;
import dev.weir.models.fit.QualityMeasure;
import java.io.Serializable;
import java.util.Map;
import java.util.stream.Collectors;

/** The worst value of a measure with which a model is still published. */
record Threshold(QualityMeasure measure, double worst) implements Serializable {
    /** @throws UserException unless the model is known to be good enough */
    void check(Map<QualityMeasure, Double> measures) {
        Double value = measures.get(measure);
        if (value == null) {
            throw new UserException("the held-out rows give the model no " + measure
                    + " to compare with its threshold. " + whyUndefined());
        } else if (measure.isError() ? value > worst : value < worst) {
            throw new UserException("the model's " + measure + " is " + value + ", which is "
                    + (measure.isError() ? "above" : "below") + " its threshold of " + worst
                    + " (on the held-out rows: "
                    + measures.entrySet().stream()
                            .map(each -> each.getKey() + " " + each.getValue())
                            .collect(Collectors.joining(", "))
                    + ").");
        }
    }

    private String whyUndefined() {
        return switch (measure) {
            case AUC -> "It needs exactly two classes, with both of them among those rows.";
            case SILHOUETTE -> "It needs those rows to fall into two clusters or more.";
            default -> "It needs those rows to differ, and by no extreme amount.";
        };
    }
}
