package dev.weir.models.fit;

/** The kinds of model that can be fitted. */
public enum Algorithm {
    LINEAR,
    LOGISTIC,
    TREE,
    FOREST,
    K_MEANS
}
