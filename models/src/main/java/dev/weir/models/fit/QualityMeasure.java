package dev.weir.models.fit;

import java.util.Locale;

/** A number that says how good a model is on the rows that were held out. */
public enum QualityMeasure {
    ACCURACY,
    F1,
    AUC,
    R2,
    RMSE,
    MAE,
    SILHOUETTE;

    /** Whether a smaller value is the better one. */
    public boolean isError() {
        return this == RMSE || this == MAE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
