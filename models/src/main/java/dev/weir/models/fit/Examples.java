package dev.weir.models.fit;

import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.tribuo.Example;
import org.tribuo.MutableDataset;
import org.tribuo.Output;
import org.tribuo.OutputFactory;
import org.tribuo.classification.Label;
import org.tribuo.classification.LabelFactory;
import org.tribuo.impl.ArrayExample;
import org.tribuo.provenance.SimpleDataSourceProvenance;
import org.tribuo.regression.RegressionFactory;
import org.tribuo.regression.Regressor;

/**
 * Presents rows to Tribuo. Tribuo numbers features in the order of their names, so each column gets a name that makes
 * its number its position. Every example has every column, since Tribuo would take an absent one for zero.
 */
final class Examples {
    /**
     * Tribuo's logger, which is silenced because it reports progress on standard error. A logger that nothing refers to loses its level.
     */
    private static final Logger TRIBUO_LOG = Logger.getLogger("org.tribuo");

    private static final String TARGET = "target";
    private static final int FIRST_NAME = 10_000_000;

    private final List<FeatureColumn> columns;
    private final List<DoubleUnaryOperator> conversions;
    private final UnaryOperator<double[]> change;
    private final String[] names;

    /**
     * @param conversions for each column, converts a value to the number that Tribuo is given
     */
    Examples(List<FeatureColumn> columns, List<DoubleUnaryOperator> conversions) {
        this(columns, conversions, UnaryOperator.identity());
    }

    private Examples(
            List<FeatureColumn> columns, List<DoubleUnaryOperator> conversions, UnaryOperator<double[]> change) {
        this.change = change;
        TRIBUO_LOG.setLevel(Level.SEVERE);
        this.columns = columns;
        this.conversions = conversions;
        this.names = IntStream.range(0, columns.size())
                .mapToObj(position -> Integer.toString(FIRST_NAME + position))
                .toArray(String[]::new);
    }

    static Examples scaled(List<FeatureColumn> columns, List<Scale> scales) {
        return new Examples(
                columns,
                scales.stream().<DoubleUnaryOperator>map(scale -> scale::apply).toList());
    }

    double[] values(double[] row) {
        double[] values = new double[names.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = conversions.get(i).applyAsDouble(columns.get(i).of(row));
        }
        return change.apply(values);
    }

    /** Returns a copy that applies {@code change} to each row's array of converted values. */
    Examples then(UnaryOperator<double[]> change) {
        return new Examples(columns, conversions, change);
    }

    <T extends Output<T>> Example<T> of(double[] row, T output) {
        return new ArrayExample<>(output, names, values(row));
    }

    <T extends Output<T>> MutableDataset<T> dataset(
            List<double[]> rows, OutputFactory<T> factory, Function<double[], T> output) {
        MutableDataset<T> dataset = new MutableDataset<>(new SimpleDataSourceProvenance("sample", factory), factory);
        rows.forEach(row -> dataset.add(of(row, output.apply(row))));
        return dataset;
    }

    /** The training rows, each labelled with the position of its class. */
    MutableDataset<Label> withClasses(TrainingData data) {
        List<Label> labels = IntStream.range(0, data.classes().size())
                .mapToObj(position -> new Label(Integer.toString(position)))
                .toList();
        return dataset(data.training(), new LabelFactory(), row -> labels.get((int) data.targetOf(row)));
    }

    MutableDataset<Regressor> withTargets(TrainingData data, Scale scale) {
        return dataset(
                data.training(),
                new RegressionFactory(),
                row -> new Regressor(TARGET, scale.apply(data.targetOf(row))));
    }

    static int classOf(Label label) {
        return Integer.parseInt(label.getLabel());
    }
}
