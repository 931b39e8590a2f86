package dev.weir.models.fit;

import dev.weir.api.UserException;
import java.io.IOException;
import org.tribuo.common.liblinear.LibLinearModel;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;
import org.tribuo.regression.liblinear.LibLinearRegressionTrainer;
import org.tribuo.regression.liblinear.LinearRegressionType;

/** A linear regression, fitted by least squares. */
final class LinearRegression implements FittedModel {
    /**
     * The inverse of the penalty on the weights, which LIBLINEAR always applies. On uncorrelated columns, so slight a penalty changes
     * nothing.
     */
    private static final double COST = 1e9;

    private static final double TOLERANCE = 1e-10;
    private static final int MAX_ITERATIONS = 1000;

    private final LinearTerms terms;
    private final OrthogonalBasis basis;
    private final Examples examples;
    private final Scale target;
    private final LibLinearModel<Regressor> model;

    LinearRegression(TrainingData data) {
        this.terms = LinearTerms.of(data);

        this.target = Scale.of(data.targets(), data.target().name());
        if (data.training().size() <= terms.columns().size()) {
            throw new UserException("it has " + data.training().size() + " training rows, which cannot decide "
                    + (terms.columns().size() + 1) + " coefficients. Give it more records, or fewer features.");
        }
        this.basis = terms.basis(data);
        this.examples = terms.examples().then(basis::coordinates);
        // With a margin of zero, support vector regression with a squared loss is least squares.
        LinearRegressionType solver = new LinearRegressionType(LinearRegressionType.LinearType.L2R_L2LOSS_SVR);
        this.model = new LibLinearRegressionTrainer(solver, COST, MAX_ITERATIONS, TOLERANCE, 0)
                .train(examples.withTargets(data, target));
    }

    @Override
    public Score predict(double[] row) {
        Regressor scaled = model.predict(examples.of(row, RegressionFactory.UNKNOWN_REGRESSOR))
                .getOutput();
        return Score.of(target.undo(scaled.getValues()[0]));
    }

    @Override
    public void write(PmmlWriter pmml) throws IOException {
        double[] weights = basis.originalWeights(model.getInnerModels().get(0).getFeatureWeights());
        pmml.startModel("RegressionModel");
        terms.writeTable(pmml.xml(), column -> weights[column], target);
        pmml.xml().end();
    }
}
