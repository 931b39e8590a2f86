package dev.weir.models.train;

import dev.weir.api.io.Connector;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.SourceContext;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.models.fit.Algorithm;
import dev.weir.models.fit.ModelSpec;
import dev.weir.models.fit.QualityMeasure;
import dev.weir.models.fit.Task;
import dev.weir.models.sample.Sampling;
import dev.weir.models.sample.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The {@code train} stage. */
public final class Train implements Connector<Train.Config> {
    private static final String EXTENSION = ".pmml";
    private static final int MIN_SAMPLE = 10;
    private static final int MAX_SAMPLE = 500_000;
    private static final double MAX_HOLD_OUT = 0.5;

    /** What happens if the model's file already exists. */
    public enum Mode {
        FAIL,
        REPLACE
    }

    /** What happens to a record with a null. */
    public enum Nulls {
        REJECT,
        SKIP
    }

    /** Whether a tree or a forest predicts its target as a class or as a number. */
    public enum Predict {
        CLASS,
        NUMBER
    }

    @Stage(
            type = "train",
            doc =
                    "Fits a model on a seeded sample of its input, measures it on held-out rows, and writes it as PMML. Text and booleans are categories. Nothing at the path changes until every job of the run has succeeded.",
            example = """
            path: out/churn.pmml
            algorithm: logistic
            target: churned
            features: [months, plan]
            threshold: 0.8""")
    public record Config(
            @Property(value = "The model's file, which ends in `.pmml`.", reach = Property.Reach.FILES)
            String path,

            @Property(
                    "`linear` predicts a number, `logistic` a class, and `tree` and `forest` either. `k-means` finds clusters.")
            Algorithm algorithm,

            @Property("The field to predict. Only `k-means` has none.")
            Optional<Name> target,

            @Property(value = "The fields to predict it from. If left out, all the others.", mayBeEmpty = true)
            List<Name> features,

            @Property(value = "What happens where the path exists.", fallback = "fail")
            Mode mode,

            @Property(
                    "The worst value of `measure` with which the run succeeds. For `rmse` and `mae` that is the largest, and for the others the smallest.")
            Optional<Double> threshold,

            @Property(
                    "What `threshold` applies to. If left out, `accuracy` for classes, `r2` for a number and `silhouette` for clusters.")
            Optional<QualityMeasure> measure,

            @Property(value = "The most records to use, with the held-out ones. At most 500,000.", fallback = "50000")
            long sample,

            @Property(value = "The share of the sample that the model is measured on. At most 0.5.", fallback = "0.2")
            double holdOut,

            @Property(value = "Decides the sample and every other random choice.", fallback = "1")
            long seed,

            @Property(value = "What happens to a record with a null feature or target.", fallback = "reject")
            Nulls nulls,

            @Property(
                    "Trees and forests: what the target is. If left out, a number if its type is one, and otherwise a class.")
            Optional<Predict> predict,

            @Property("Trees and forests: the most splits on the way to a leaf, up to 30. It is 8 if left out.")
            Optional<Long> maxDepth,

            @Property("Forests: the number of trees, up to 500. It is 50 if left out.")
            Optional<Long> trees,

            @Property("`k-means`: the number of clusters, from 2 to 100.")
            Optional<Long> clusters) {
        private boolean hasTrees() {
            return algorithm == Algorithm.TREE || algorithm == Algorithm.FOREST;
        }

        private String algorithmName() {
            return algorithm.name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        /** Returns the task that the properties ask for, or empty if the target's type decides it. */
        private Optional<Task> task() {
            return switch (algorithm) {
                case LINEAR -> Optional.of(Task.REGRESSION);
                case LOGISTIC -> Optional.of(Task.CLASSIFICATION);
                case K_MEANS -> Optional.of(Task.CLUSTERING);
                case TREE, FOREST -> predict.map(kind -> kind == Predict.CLASS ? Task.CLASSIFICATION : Task.REGRESSION);
            };
        }
    }

    /**
     * Describes the model as a dataset that is read back as lines of text. The {@code pmml} stage uses that reader to find the model's file
     * from the dataset's name.
     */
    @Override
    public Dataset dataset(Config config, SourceContext context) throws IOException {
        String location =
                FileSystems.qualify(config.path(), context.configuration()).toString();
        Map<String, String> details = new TreeMap<>(Map.of(
                "format", "pmml",
                "algorithm", config.algorithmName(),
                "seed", Long.toString(config.seed()),
                "hold-out", Double.toString(config.holdOut())));
        config.target().ifPresent(target -> details.put("target", target.text()));
        SourceDefinition reader =
                new SourceDefinition("read-file", Map.of("path", SourceDefinition.literal(location), "format", "text"));
        return new Dataset("path", location, details, Optional.of(reader));
    }

    @Override
    public boolean sharesWithReader(String property) {
        return false;
    }

    @Override
    public StagePlan plan(Config config, StageContext context) {
        checkProperties(config, context);
        Variables binder = new Variables(context);
        Optional<Variable> target = config.target()
                .filter(name -> config.algorithm() != Algorithm.K_MEANS)
                .map(name -> binder.target(name, config.task()));
        List<Variable> variables = new ArrayList<>(binder.features(config.features(), target));
        target.ifPresent(variables::add);
        Task task = config.task()
                .orElse(target.filter(Variable::isCategory).isPresent() ? Task.CLASSIFICATION : Task.REGRESSION);
        Sampling sampling = new Sampling(
                variables,
                within(config.sample(), MIN_SAMPLE, MAX_SAMPLE, "sample", context),
                config.seed(),
                config.nulls() == Nulls.SKIP);
        ModelSpec spec = new ModelSpec(
                config.algorithm(),
                task,
                config.holdOut(),
                config.seed(),
                within(config.maxDepth().orElse(8L), 1, 30, "max-depth", context),
                within(config.trees().orElse(50L), 1, 500, "trees", context),
                within(config.clusters().orElse(2L), 2, 100, "clusters", context));
        FileSink.Mode mode = config.mode() == Mode.REPLACE ? FileSink.Mode.REPLACE : FileSink.Mode.FAIL;
        ModelSink sink = new ModelSink(
                new FileSink.Destination(config.path(), true, EXTENSION, mode, false),
                sampling,
                spec,
                threshold(config, task, context).orElse(null));
        return new StagePlan(sink, Schema.EMPTY, new FieldFlow().reads(0, sampling.fields()), List.of(), Set.of());
    }

    private static void checkProperties(Config config, StageContext context) {
        if (!config.path().endsWith(EXTENSION)) {
            context.error(context.locate("path"), "needs a path that ends in " + EXTENSION + ".");
        }
        if (config.holdOut() <= 0 || config.holdOut() > MAX_HOLD_OUT) {
            context.error(context.locate("hold-out"), "needs a hold-out above 0, and of at most " + MAX_HOLD_OUT + ".");
        }
        boolean clusters = config.algorithm() == Algorithm.K_MEANS;
        if (clusters ? config.clusters().isEmpty() : config.target().isEmpty()) {
            context.error(
                    context.locate("algorithm"),
                    clusters
                            ? "needs `clusters`, the number of them to find."
                            : "needs a `target`, the field to predict.");
        }
        Map<String, Boolean> misplaced = new TreeMap<>(Map.of(
                "target", config.target().isPresent() && clusters,
                "clusters", config.clusters().isPresent() && !clusters,
                "predict", config.predict().isPresent() && !config.hasTrees(),
                "max-depth", config.maxDepth().isPresent() && !config.hasTrees(),
                "trees", config.trees().isPresent() && config.algorithm() != Algorithm.FOREST));
        misplaced.forEach((property, isMisplaced) -> {
            if (isMisplaced) {
                context.error(
                        context.locate(property),
                        "has the algorithm " + config.algorithmName() + ", which takes no `" + property + "`.");
            }
        });
    }

    private static int within(long value, int least, int most, String property, StageContext context) {
        if (value < least || value > most) {
            context.error(
                    context.locate(property), "needs `" + property + "` to be from " + least + " to " + most + ".");
            return least;
        }
        return (int) value;
    }

    private static Optional<Threshold> threshold(Config config, Task task, StageContext context) {
        QualityMeasure measure = config.measure().orElse(task.measures().get(0));
        // Without the input's fields, a tree's task is not known yet.
        boolean isTaskKnown = config.task().isPresent() || context.input().extent() != Schema.Extent.UNKNOWN;
        if (isTaskKnown && !task.measures().contains(measure)) {
            context.typeError(
                    context.locate("measure"),
                    "trains a " + task.name().toLowerCase(Locale.ROOT) + ", which has no " + measure
                            + ". Its measures are " + task.measures() + ".");
        } else if (config.measure().isPresent() && config.threshold().isEmpty()) {
            context.error(context.locate("measure"), "has a `measure` and no `threshold` for it.");
        } else if (!measure.isError() && config.threshold().orElse(0.0) > 1) {
            context.error(context.locate("threshold"), "has a threshold above 1, which no " + measure + " can reach.");
        }
        return config.threshold().map(worst -> new Threshold(measure, worst));
    }
}
