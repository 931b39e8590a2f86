package dev.weir.models.fit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.tribuo.Prediction;
import org.tribuo.classification.Label;
import org.tribuo.classification.LabelFactory;
import org.tribuo.classification.liblinear.LibLinearClassificationTrainer;
import org.tribuo.classification.liblinear.LinearClassificationType;
import org.tribuo.common.liblinear.LibLinearModel;

/** A logistic regression. With more than two classes there is one for each class against the rest, and their probabilities are scaled to add up to 1. */
final class LogisticRegression implements FittedModel {
    /** The inverse of the penalty on the scaled weights, which keeps them finite where a line separates the classes. */
    private static final double COST = 10;

    private static final double TOLERANCE = 1e-6;
    private static final int MAX_ITERATIONS = 1000;

    private final LinearTerms terms;
    private final Examples examples;
    private final LibLinearModel<Label> model;
    private final double[] weights;

    /** The classes in LIBLINEAR's order, which is that of their weights. */
    private final List<String> classes;

    LogisticRegression(TrainingData data) {
        this.terms = LinearTerms.of(data);
        this.examples = terms.examples();
        LinearClassificationType solver = new LinearClassificationType(LinearClassificationType.LinearType.L2R_LR);
        this.model = new LibLinearClassificationTrainer(solver, COST, MAX_ITERATIONS, TOLERANCE)
                .train(examples.withClasses(data));
        de.bwaldvogel.liblinear.Model inner = model.getInnerModels().get(0);
        this.weights = inner.getFeatureWeights();
        this.classes = Arrays.stream(inner.getLabels())
                .mapToObj(model.getOutputIDInfo()::getOutput)
                .map(label -> data.classes().get(Examples.classOf(label)))
                .toList();
    }

    @Override
    public Score predict(double[] row) {
        Prediction<Label> prediction = model.predict(examples.of(row, LabelFactory.UNKNOWN_LABEL));
        return Score.of(prediction.getOutput(), prediction.getOutputScores(), classes.size());
    }

    @Override
    public void write(PmmlWriter pmml) throws IOException {
        XmlWriter xml = pmml.xml();
        if (classes.size() == 2) {
            pmml.startModel("RegressionModel", "normalizationMethod", "logit");
            terms.writeTable(xml, column -> weights[column], Scale.NONE, "targetCategory", classes.get(0));
            xml.empty("RegressionTable", "intercept", 0, "targetCategory", classes.get(1));
        } else {
            pmml.startModel("MiningModel");
            xml.start("Segmentation", "multipleModelMethod", "modelChain");
            List<String> shares = new ArrayList<>();
            for (int position = 0; position < classes.size(); position++) {
                shares.add(writeOneAgainstRest(pmml, position));
            }
            writeScaling(pmml, shares);
            xml.end();
        }
        xml.end();
    }

    /** Writes the segment that scores one class against the rest, and returns the name of the field that holds its probability. */
    private String writeOneAgainstRest(PmmlWriter pmml, int position) throws IOException {
        XmlWriter xml = pmml.xml();
        String share = pmml.innerName("share", position);
        xml.start("Segment");
        xml.empty("True");
        xml.start("RegressionModel", "functionName", "regression", "normalizationMethod", "logit");
        xml.start("MiningSchema");
        pmml.miningFields(pmml.featureNames());
        xml.end();
        xml.start("Output");
        xml.empty("OutputField", "name", share, "optype", "continuous", "dataType", "double", "isFinalResult", false);
        xml.end();
        terms.writeTable(xml, column -> weights[column * classes.size() + position], Scale.NONE);
        xml.end();
        xml.end();
        return share;
    }

    private void writeScaling(PmmlWriter pmml, List<String> shares) throws IOException {
        XmlWriter xml = pmml.xml();
        xml.start("Segment");
        xml.empty("True");
        pmml.startInnerModel("RegressionModel", shares, "normalizationMethod", "simplemax");
        for (int position = 0; position < classes.size(); position++) {
            xml.start("RegressionTable", "intercept", 0, "targetCategory", classes.get(position));
            xml.empty("NumericPredictor", "name", shares.get(position), "coefficient", 1);
            xml.end();
        }
        xml.end();
        xml.end();
    }
}
