package dev.weir.models.fit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The columns of a linear or a logistic regression. The model is fitted on their scaled values, and written in the fields' own units. */
record LinearTerms(List<FeatureColumn> columns, List<Scale> scales) {
    /**
     * Builds the terms. A categorical feature's first category is the baseline and has no term, so the other categories' coefficients are
     * differences from it.
     */
    static LinearTerms of(TrainingData data) {
        List<FeatureColumn> all = data.columns();
        List<FeatureColumn> columns = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            boolean isFirstOfFeature =
                    i == 0 || all.get(i - 1).variable() != all.get(i).variable();
            if (!all.get(i).isCategory() || !isFirstOfFeature) {
                columns.add(all.get(i));
            }
        }
        return new LinearTerms(
                columns,
                columns.stream()
                        .map(column -> Scale.of(data.valuesOf(column), column.field()))
                        .toList());
    }

    OrthogonalBasis basis(TrainingData data) {
        return new OrthogonalBasis(IntStream.range(0, columns.size())
                .mapToObj(i -> Arrays.stream(data.valuesOf(columns.get(i)))
                        .map(scales.get(i)::apply)
                        .toArray())
                .toArray(double[][]::new));
    }

    Examples examples() {
        return Examples.scaled(columns, scales);
    }

    /**
     * Writes a {@code RegressionTable}.
     *
     * @param weights returns the weight of each scaled column by its position, and the intercept at the position after the last
     * @param result the scale of the value that the weights were fitted to
     */
    void writeTable(XmlWriter xml, IntToDoubleFunction weights, Scale result, Object... attributes) throws IOException {
        double[] coefficients = new double[columns.size()];
        double intercept = result.undo(weights.applyAsDouble(columns.size()));
        for (int i = 0; i < coefficients.length; i++) {
            coefficients[i] = weights.applyAsDouble(i)
                    * result.deviation()
                    / scales.get(i).deviation();
            intercept -= coefficients[i] * scales.get(i).centre();
        }
        List<Object> all = new ArrayList<>(List.of("intercept", intercept));
        all.addAll(List.of(attributes));
        xml.start("RegressionTable", all.toArray());
        // PMML lists the numeric predictors first.
        for (int i = 0; i < coefficients.length; i++) {
            if (!columns.get(i).isCategory()) {
                xml.empty("NumericPredictor", "name", columns.get(i).field(), "coefficient", coefficients[i]);
            }
        }
        for (int i = 0; i < coefficients.length; i++) {
            FeatureColumn column = columns.get(i);
            if (column.isCategory()) {
                xml.empty(
                        "CategoricalPredictor",
                        "name",
                        column.field(),
                        "value",
                        column.value(),
                        "coefficient",
                        coefficients[i]);
            }
        }
        xml.end();
    }
}
