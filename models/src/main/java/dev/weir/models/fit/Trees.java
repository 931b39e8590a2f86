package dev.weir.models.fit;

import dev.weir.api.UserException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import org.tribuo.Dataset;
import org.tribuo.Model;
import org.tribuo.Output;
import org.tribuo.Prediction;
import org.tribuo.common.tree.AbstractCARTTrainer;
import org.tribuo.common.tree.LeafNode;
import org.tribuo.common.tree.Node;
import org.tribuo.common.tree.SplitNode;
import org.tribuo.common.tree.TreeModel;
import org.tribuo.dataset.DatasetView;
import org.tribuo.ensemble.WeightedEnsembleModel;

/** One decision tree, or a random forest of them. */
final class Trees<T extends Output<T>> implements FittedModel {
    private static final int MAX_NODES = 500_000;

    /**
     * The fewest columns that a split in a forest chooses from, if there are that many. A split whose columns are all useless ends its
     * branch.
     */
    private static final int MIN_SPLIT_COLUMNS = 3;

    private final Leaves<T> leaves;
    private final List<FeatureColumn> columns;
    private final List<Bins> bins;
    private final Examples examples;
    private final List<TreeModel<T>> trees = new ArrayList<>();
    private final Model<T> model;

    Trees(TrainingData data, Leaves<T> leaves, ModelSpec spec, Progress progress) throws IOException {
        this.leaves = leaves;
        this.columns = data.columns();
        this.bins = columns.stream()
                .map(column -> Bins.of(data.valuesOf(column), leaves.bins()))
                .toList();
        this.examples = new Examples(
                columns,
                bins.stream().<DoubleUnaryOperator>map(each -> each::binOf).toList());
        Dataset<T> dataset = leaves.dataset(examples);
        if (spec.algorithm() == Algorithm.FOREST) {
            growForest(dataset, spec, progress);
        } else {
            trees.add(leaves.trainer(spec, 1).train(dataset));
        }
        this.model = trees.size() == 1
                ? trees.get(0)
                : WeightedEnsembleModel.createEnsembleFromExistingModels(
                        "forest", new ArrayList<>(trees), leaves.combiner());
    }

    /** Grows the trees one at a time, because Tribuo's own forest trainer could be neither stopped nor limited in size. */
    private void growForest(Dataset<T> dataset, ModelSpec spec, Progress progress) throws IOException {
        int splitColumns = Math.max(MIN_SPLIT_COLUMNS, (columns.size() + 2) / 3);
        AbstractCARTTrainer<T> trainer = leaves.trainer(spec, Math.min(1, (float) splitColumns / columns.size()));
        SplittableRandom seeds = new SplittableRandom(spec.seed());
        int nodes = 0;
        while (trees.size() < spec.trees()) {
            progress.report();
            TreeModel<T> tree = trainer.train(DatasetView.createBootstrapView(
                    dataset, dataset.size(), seeds.nextLong(), dataset.getFeatureIDMap(), dataset.getOutputIDInfo()));
            trees.add(tree);
            nodes += countNodes(tree.getRoot());
            if (nodes > MAX_NODES) {
                throw new UserException(
                        "the forest would have more than " + MAX_NODES + " nodes. Lower `trees` or `max-depth`.");
            }
        }
    }

    private int countNodes(Node<T> node) {
        return node instanceof SplitNode<T> split
                ? 1 + countNodes(split.getLessThanOrEqual()) + countNodes(split.getGreaterThan())
                : 1;
    }

    @Override
    public Score predict(double[] row) {
        Prediction<T> prediction = model.predict(examples.of(row, leaves.unknown()));
        return leaves.score(prediction.getOutput(), prediction.getOutputScores());
    }

    @Override
    public void write(PmmlWriter pmml) throws IOException {
        XmlWriter xml = pmml.xml();
        if (trees.size() == 1) {
            pmml.startModel("TreeModel");
            writeNode(xml, trees.get(0).getRoot(), "True");
        } else {
            pmml.startModel("MiningModel");
            xml.start("Segmentation", "multipleModelMethod", "average");
            for (TreeModel<T> tree : trees) {
                xml.start("Segment");
                xml.empty("True");
                pmml.startInnerModel("TreeModel", pmml.featureNames());
                writeNode(xml, tree.getRoot(), "True");
                xml.end();
                xml.end();
            }
            xml.end();
        }
        xml.end();
    }

    /**
     * @param predicate the name of the PMML predicate element that selects the node. {@code attributes} are that element's attributes
     */
    private void writeNode(XmlWriter xml, Node<T> node, String predicate, Object... attributes) throws IOException {
        if (node instanceof SplitNode<T> split) {
            xml.start("Node");
            xml.empty(predicate, attributes);
            writeBranches(xml, split);
        } else {
            LeafNode<T> leaf = (LeafNode<T>) node;
            Score score = leaves.score(leaf.getOutput(), leaf.getDistribution());
            xml.start("Node", "score", leaves.text(score));
            xml.empty(predicate, attributes);
            leaves.writeDistribution(xml, score);
        }
        xml.end();
    }

    private void writeBranches(XmlWriter xml, SplitNode<T> split) throws IOException {
        FeatureColumn column = columns.get(split.getFeatureID());
        Object value = column.isCategory()
                ? column.value()
                : bins.get(split.getFeatureID()).upperBound(split.splitValue());
        String lower = column.isCategory() ? "notEqual" : "lessOrEqual";
        String upper = column.isCategory() ? "equal" : "greaterThan";
        String field = column.field();
        writeNode(
                xml, split.getLessThanOrEqual(), "SimplePredicate", "field", field, "operator", lower, "value", value);
        writeNode(xml, split.getGreaterThan(), "SimplePredicate", "field", field, "operator", upper, "value", value);
    }
}
