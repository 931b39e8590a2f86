package dev.weir.models.fit;

import dev.weir.api.UserException;
import dev.weir.models.sample.TrainingSample;
import dev.weir.models.sample.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** A sample that is divided into training rows and held-out rows. All that a model knows comes from the training rows. */
final class TrainingData {
    private static final int MIN_ROWS = 10;

    private final TrainingSample sample;
    private final int features;
    private final List<double[]> training;
    private final List<double[]> heldOut;
    private final List<List<String>> categories = new ArrayList<>();
    private final List<FeatureColumn> columns = new ArrayList<>();

    /** @throws UserException if no model can be fitted on the sample */
    TrainingData(TrainingSample sample, ModelSpec spec) {
        this.sample = sample;
        this.features = sample.variables().size() - (spec.task() == Task.CLUSTERING ? 0 : 1);
        int rows = sample.rows().size();
        if (rows < MIN_ROWS) {
            throw new UserException("it has " + rows + " of the " + MIN_ROWS + " records that a model needs at least.");
        }
        // The sample is in a random order, so its end is as good a part to hold out as any.
        int split = rows - (int) Math.max(1, Math.round(rows * spec.holdOut()));
        this.training = sample.rows().subList(0, split);
        this.heldOut = sample.rows().subList(split, rows);
        for (int variable = 0; variable < sample.variables().size(); variable++) {
            categories.add(trainingCategories(variable));
        }
        IntStream.range(0, features).filter(this::varies).forEach(this::addColumns);
        TrainingSample.requireRoom(rows, columns.size());
        if (spec.task() != Task.CLUSTERING && !varies(features)) {
            throw new UserException("the target \"" + target().name() + "\" has the same value in all " + split
                    + " training rows, so there is nothing to learn.");
        } else if (columns.isEmpty()) {
            throw new UserException("every feature has the same value in all " + split
                    + " training rows, so there is nothing to learn from.");
        }
    }

    /**
     * Returns the categories that a variable has in the training rows. Categories are numbered as they first appear and the training rows
     * come first, so these are a prefix of the sample's categories.
     */
    private List<String> trainingCategories(int variable) {
        if (!sample.variables().get(variable).isCategory()) {
            return List.of();
        }
        double last = training.stream().mapToDouble(row -> row[variable]).max().orElseThrow();
        return sample.categories(variable).subList(0, (int) last + 1);
    }

    private boolean varies(int variable) {
        double first = training.get(0)[variable];
        return training.stream().anyMatch(row -> row[variable] != first);
    }

    private void addColumns(int variable) {
        Variable feature = sample.variables().get(variable);
        if (!feature.isCategory()) {
            columns.add(FeatureColumn.ofNumber(variable, feature.name()));
        }
        for (int category : sortedCategories(variable)) {
            columns.add(new FeatureColumn(
                    variable, feature.name(), category, categories.get(variable).get(category)));
        }
    }

    /** The features, and then the target if there is one. */
    List<Variable> variables() {
        return sample.variables();
    }

    List<Variable> features() {
        return variables().subList(0, features);
    }

    Variable target() {
        return variables().get(features);
    }

    double targetOf(double[] row) {
        return row[features];
    }

    /** The categories that a variable has in the training rows, by their positions. */
    List<String> categories(int variable) {
        return categories.get(variable);
    }

    /** Returns the positions of a variable's training categories, sorted by the categories' texts. */
    private List<Integer> sortedCategories(int variable) {
        List<String> texts = categories.get(variable);
        return IntStream.range(0, texts.size())
                .boxed()
                .sorted(Comparator.comparing(texts::get))
                .toList();
    }

    List<String> classes() {
        return categories(features);
    }

    List<Integer> sortedClasses() {
        return sortedCategories(features);
    }

    /** The columns of those features that have more than one value. */
    List<FeatureColumn> columns() {
        return columns;
    }

    List<double[]> training() {
        return training;
    }

    List<double[]> heldOut() {
        return heldOut;
    }

    /** Whether each of a row's categories, other than its class, is one that the training rows have. */
    boolean isKnown(double[] row) {
        return IntStream.range(0, features)
                .allMatch(variable -> !variables().get(variable).isCategory()
                        || row[variable] < categories.get(variable).size());
    }

    double[] valuesOf(FeatureColumn column) {
        return training.stream().mapToDouble(column::of).toArray();
    }

    double[] targets() {
        return training.stream().mapToDouble(this::targetOf).toArray();
    }
}
