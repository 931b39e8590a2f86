package dev.weir.models.fit;

import java.util.List;

/** What a model predicts: a class, a number or a cluster. */
public enum Task {
    CLASSIFICATION,
    REGRESSION,
    CLUSTERING;

    /** Returns the quality measures that apply to this kind of model, with the default one first. */
    public List<QualityMeasure> measures() {
        return switch (this) {
            case CLASSIFICATION -> List.of(QualityMeasure.ACCURACY, QualityMeasure.F1, QualityMeasure.AUC);
            case REGRESSION -> List.of(QualityMeasure.R2, QualityMeasure.RMSE, QualityMeasure.MAE);
            case CLUSTERING -> List.of(QualityMeasure.SILHOUETTE, QualityMeasure.R2);
        };
    }
}
