package dev.weir.models.fit;

import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.tribuo.Dataset;
import org.tribuo.Output;
import org.tribuo.classification.Label;
import org.tribuo.classification.LabelFactory;
import org.tribuo.classification.dtree.CARTClassificationTrainer;
import org.tribuo.classification.dtree.impurity.GiniIndex;
import org.tribuo.classification.ensemble.FullyWeightedVotingCombiner;
import org.tribuo.common.tree.AbstractCARTTrainer;
import org.tribuo.ensemble.EnsembleCombiner;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;
import org.tribuo.regression.ensemble.AveragingCombiner;
import org.tribuo.regression.rtree.CARTJointRegressionTrainer;
import org.tribuo.regression.rtree.impurity.MeanSquaredError;

/** The parts of fitting and writing a tree that differ between classification and regression. */
interface Leaves<T extends Output<T>> {
    /** Tribuo does not split a node that has fewer rows. */
    int MIN_SPLIT_ROWS = 10;

    /** The most bins that a column is divided into. */
    int bins();

    Dataset<T> dataset(Examples examples);

    /** @param columnShare the share of the columns that each split chooses from */
    AbstractCARTTrainer<T> trainer(ModelSpec spec, float columnShare);

    /** Returns the combiner that averages the predictions of a forest's trees. */
    EnsembleCombiner<T> combiner();

    /** Returns the placeholder output for an example whose output is to be predicted. */
    T unknown();

    Score score(T output, Map<String, T> distribution);

    /** A leaf's {@code score} attribute. */
    Object text(Score score);

    /** Writes a leaf's {@code ScoreDistribution} elements, which follow its predicate. A regression's leaves have none. */
    void writeDistribution(XmlWriter xml, Score score) throws IOException;

    /** Leaves that hold the shares of the classes. */
    record Classes(TrainingData data) implements Leaves<Label> {
        @Override
        public int bins() {
            return 256;
        }

        @Override
        public Dataset<Label> dataset(Examples examples) {
            return examples.withClasses(data);
        }

        @Override
        public AbstractCARTTrainer<Label> trainer(ModelSpec spec, float columnShare) {
            return new CARTClassificationTrainer(
                    spec.maxDepth(), MIN_SPLIT_ROWS, 0, columnShare, new GiniIndex(), spec.seed());
        }

        @Override
        public EnsembleCombiner<Label> combiner() {
            return new FullyWeightedVotingCombiner();
        }

        @Override
        public Label unknown() {
            return LabelFactory.UNKNOWN_LABEL;
        }

        @Override
        public Score score(Label output, Map<String, Label> distribution) {
            return Score.of(output, distribution, data.classes().size());
        }

        @Override
        public Object text(Score score) {
            return data.classes().get((int) score.value());
        }

        @Override
        public void writeDistribution(XmlWriter xml, Score score) throws IOException {
            for (int position : data.sortedClasses()) {
                // Tribuo keeps the shares and not the counts, so the shares stand for both.
                double share = score.probabilities()[position];
                String value = data.classes().get(position);
                xml.empty("ScoreDistribution", "value", value, "recordCount", share, "probability", share);
            }
        }
    }

    /** Leaves that hold the mean of the target. */
    record Numbers(TrainingData data, Scale target) implements Leaves<Regressor> {
        /** Tribuo holds targets as floats. Measuring them from their median keeps the most digits, even beside an outlier. */
        static Numbers of(TrainingData data) {
            double[] targets = data.targets();
            Arrays.sort(targets);
            double deviation = Scale.of(targets, data.target().name()).deviation();
            return new Numbers(data, new Scale(targets[targets.length / 2], deviation));
        }

        @Override
        public int bins() {
            return 64;
        }

        @Override
        public Dataset<Regressor> dataset(Examples examples) {
            return examples.withTargets(data, target);
        }

        @Override
        public AbstractCARTTrainer<Regressor> trainer(ModelSpec spec, float columnShare) {
            return new CARTJointRegressionTrainer(
                    spec.maxDepth(), MIN_SPLIT_ROWS, 0, columnShare, new MeanSquaredError(), false, spec.seed());
        }

        @Override
        public EnsembleCombiner<Regressor> combiner() {
            return new AveragingCombiner();
        }

        @Override
        public Regressor unknown() {
            return RegressionFactory.UNKNOWN_REGRESSOR;
        }

        @Override
        public Score score(Regressor output, Map<String, Regressor> distribution) {
            return Score.of(target.undo(output.getValues()[0]));
        }

        @Override
        public Object text(Score score) {
            return score.value();
        }

        @Override
        public void writeDistribution(XmlWriter xml, Score score) {}
    }
}
