package dev.weir.models.fit;

import java.util.List;

/** What a model predicts: a class, a number or a cluster. */
public enum Task {
    CLASSIFICATION,
    REGRESSION,
    CLUSTERING;

    /** The measures of such a model, with the usual one first. */
    public List<Measure> measures() {
        return switch (this) {
            case CLASSIFICATION -> List.of(Measure.ACCURACY, Measure.F1, Measure.AUC);
            case REGRESSION -> List.of(Measure.R2, Measure.RMSE, Measure.MAE);
            case CLUSTERING -> List.of(Measure.SILHOUETTE, Measure.R2);
        };
    }
}
