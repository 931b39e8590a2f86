package dev.weir.models.fit;

import dev.weir.api.UserException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import org.tribuo.Dataset;
import org.tribuo.clustering.ClusterID;
import org.tribuo.clustering.ClusteringFactory;
import org.tribuo.clustering.kmeans.KMeansModel;
import org.tribuo.clustering.kmeans.KMeansTrainer;
import org.tribuo.math.distance.L2Distance;
import org.tribuo.math.la.DenseVector;

/** Clusters by k-means. A numeric feature is measured in its standard deviations, and a category's column is 0 or 1. */
final class KMeans implements FittedModel {
    /** One start can end in a poor local optimum, so the best of several is kept. */
    private static final int STARTS = 10;

    private static final int MAX_ITERATIONS = 100;

    private final List<FeatureColumn> columns;
    private final List<Scale> scales;
    private final Examples examples;
    private final Fit best;

    /** @param centres the scaled centre of each cluster */
    private record Fit(KMeansModel model, List<double[]> centres) {}

    KMeans(TrainingData data, ModelSpec spec, Progress progress) throws IOException {
        this.columns = data.columns();
        this.scales = columns.stream()
                .map(column -> column.isCategory() ? Scale.NONE : Scale.of(data.valuesOf(column), column.field()))
                .toList();
        this.examples = Examples.scaled(columns, scales);
        requireDifferentRows(data, spec.clusters());
        Dataset<ClusterID> dataset = examples.dataset(
                data.training(), new ClusteringFactory(), row -> ClusteringFactory.UNASSIGNED_CLUSTER_ID);
        // With more threads than one, the order of the sums and so the last digits of the centres would vary.
        KMeansTrainer trainer = new KMeansTrainer(
                spec.clusters(),
                MAX_ITERATIONS,
                new L2Distance(),
                KMeansTrainer.Initialisation.PLUSPLUS,
                1,
                spec.seed());
        List<Fit> fits = new ArrayList<>();
        while (fits.size() < STARTS) {
            progress.report();
            KMeansModel model = trainer.train(dataset);
            fits.add(new Fit(
                    model,
                    Arrays.stream(model.getCentroidVectors())
                            .map(DenseVector::toArray)
                            .toList()));
        }
        this.best = fits.stream()
                .min(Comparator.comparingDouble(fit -> squaredError(fit.centres(), data.training())))
                .orElseThrow();
    }

    private void requireDifferentRows(TrainingData data, int clusters) {
        long different = data.training().stream()
                .map(row -> Arrays.stream(pointOf(row)).boxed().toList())
                .distinct()
                .limit(clusters)
                .count();
        if (different < clusters) {
            throw new UserException("it has " + different + " different training rows, which cannot make " + clusters
                    + " clusters. Lower `clusters`.");
        }
    }

    /** Returns a row's scaled values, which are its coordinates in the space in which distances are measured. */
    double[] pointOf(double[] row) {
        return examples.values(row);
    }

    /** The sum of the squared distances from some rows to their clusters' centres. */
    double squaredError(List<double[]> rows) {
        return squaredError(best.centres(), rows);
    }

    private double squaredError(List<double[]> centres, List<double[]> rows) {
        return rows.stream()
                .map(this::pointOf)
                .mapToDouble(point -> centres.stream()
                        .mapToDouble(centre -> squaredDistance(point, centre))
                        .min()
                        .orElseThrow())
                .sum();
    }

    static double squaredDistance(double[] from, double[] to) {
        double sum = 0;
        for (int i = 0; i < from.length; i++) {
            sum += (from[i] - to[i]) * (from[i] - to[i]);
        }
        return sum;
    }

    @Override
    public Score predict(double[] row) {
        return Score.of(best.model()
                .predict(examples.of(row, ClusteringFactory.UNASSIGNED_CLUSTER_ID))
                .getOutput()
                .getID());
    }

    /** The centres are written in the fields' own units, and the fields' weights do the scaling. */
    @Override
    public void write(PmmlWriter pmml) throws IOException {
        XmlWriter xml = pmml.xml();
        pmml.startModel(
                "ClusteringModel",
                "modelClass",
                "centerBased",
                "numberOfClusters",
                best.centres().size());
        List<String> fields = writeIndicators(pmml);
        xml.start("ComparisonMeasure", "kind", "distance");
        xml.empty("squaredEuclidean");
        xml.end();
        for (int i = 0; i < fields.size(); i++) {
            double deviation = scales.get(i).deviation();
            xml.empty("ClusteringField", "field", fields.get(i), "fieldWeight", 1 / (deviation * deviation));
        }
        for (int cluster = 0; cluster < best.centres().size(); cluster++) {
            StringJoiner centre = new StringJoiner(" ");
            for (int i = 0; i < fields.size(); i++) {
                centre.add(Double.toString(scales.get(i).undo(best.centres().get(cluster)[i])));
            }
            xml.start("Cluster", "id", cluster + 1);
            xml.withText("Array", centre.toString(), "type", "real", "n", fields.size());
            xml.end();
        }
        xml.end();
    }

    /** Derives a field for each category's column, and gives the names of all the columns' fields. */
    private List<String> writeIndicators(PmmlWriter pmml) throws IOException {
        XmlWriter xml = pmml.xml();
        List<String> fields = new ArrayList<>();
        xml.start("LocalTransformations");
        for (FeatureColumn column : columns) {
            String name = column.isCategory() ? pmml.innerName("indicator", fields.size()) : column.field();
            fields.add(name);
            if (column.isCategory()) {
                xml.start("DerivedField", "name", name, "optype", "continuous", "dataType", "double");
                xml.empty("NormDiscrete", "field", column.field(), "value", column.value());
                xml.end();
            }
        }
        xml.end();
        return fields;
    }
}
