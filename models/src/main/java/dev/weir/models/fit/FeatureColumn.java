package dev.weir.models.fit;

/**
 * One number that a model is given: a numeric feature, or 1 or 0 for whether a feature has a certain category.
 *
 * @param variable the feature's position in a row of the sample
 * @param category the category's position among the feature's, or -1 for a numeric feature
 * @param value the category's text
 */
record FeatureColumn(int variable, String field, int category, String value) {
    static FeatureColumn ofNumber(int variable, String field) {
        return new FeatureColumn(variable, field, -1, "");
    }

    boolean isCategory() {
        return category >= 0;
    }

    double of(double[] row) {
        if (isCategory()) {
            return row[variable] == category ? 1 : 0;
        }
        return row[variable];
    }
}
