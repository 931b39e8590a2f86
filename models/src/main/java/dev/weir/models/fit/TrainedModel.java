package dev.weir.models.fit;

import dev.weir.api.UserException;
import dev.weir.models.sample.TrainingSample;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;

/** A model that has been fitted on a sample's training rows and measured on its held-out rows. */
public final class TrainedModel {
    private final Task task;
    private final TrainingData data;
    private final FittedModel model;
    private final List<double[]> scored;
    private final Map<QualityMeasure, Double> measures;

    /** @throws UserException if no such model can be fitted on the sample */
    public TrainedModel(TrainingSample sample, ModelSpec spec, Progress progress) throws IOException {
        this.task = spec.task();
        this.data = new TrainingData(sample, spec);
        this.scored = data.heldOut().stream().filter(data::isKnown).toList();
        if (scored.isEmpty()) {
            throw new UserException("every held-out row has a category that no training row has, so the model cannot"
                    + " be measured. Leave out any feature that identifies a record.");
        }
        this.model = fit(data, spec, progress);
        this.measures = measure();
    }

    private static FittedModel fit(TrainingData data, ModelSpec spec, Progress progress) throws IOException {
        return switch (spec.algorithm()) {
            case LINEAR -> new LinearRegression(data);
            case LOGISTIC -> new LogisticRegression(data);
            case K_MEANS -> new KMeans(data, spec, progress);
            case TREE, FOREST ->
                spec.task() == Task.CLASSIFICATION
                        ? new Trees<>(data, new Leaves.Classes(data), spec, progress)
                        : new Trees<>(data, Leaves.Numbers.of(data), spec, progress);
        };
    }

    private Map<QualityMeasure, Double> measure() {
        List<Score> scores = scored.stream().map(model::predict).toList();
        if (model instanceof KMeans clusters) {
            return QualityMeasures.ofClusters(
                    scored.stream().map(clusters::pointOf).toList(), scores, clusters.squaredError(scored));
        }
        double[] actual = scored.stream().mapToDouble(data::targetOf).toArray();
        return task == Task.CLASSIFICATION
                ? QualityMeasures.ofClasses(actual, scores)
                : QualityMeasures.ofNumbers(actual, scores);
    }

    /** Tribuo's own prediction for a row of the sample. */
    Score predict(double[] row) {
        return model.predict(row);
    }

    /** Returns the model's quality measures on the held-out rows. A measure that those rows leave undefined is missing. */
    public Map<QualityMeasure, Double> measures() {
        return measures;
    }

    public int trainingRows() {
        return data.training().size();
    }

    public int heldOutRows() {
        return data.heldOut().size();
    }

    /** Returns how many held-out rows were left out of the measures because they have a category that no training row has. */
    public int unscoredRows() {
        return heldOutRows() - scored.size();
    }

    public void writePmml(Writer out) throws IOException {
        new PmmlWriter(out, data, task).write(model, measures);
    }
}
