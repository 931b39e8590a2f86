package dev.weir.preview.run;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.Transform;
import dev.weir.api.schema.Schema;
import dev.weir.etl.driver.DryRun;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.file.RejectLimit;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.security.Identity;
import dev.weir.etl.task.PreviewLink;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.text.Tree;
import dev.weir.etl.validate.Datasets;
import dev.weir.etl.validate.Validator;
import dev.weir.preview.sample.Sample;
import dev.weir.preview.sample.SampleSource;
import dev.weir.preview.sample.Sampler;
import dev.weir.preview.sample.SourceScan;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;

/** A request's pipeline, validated and ready to be sampled. Nothing here writes anything. */
public final class Deployment implements Validator.Session {
    /**
     * The most times that a preview is planned. Guessed types only widen, so this limit matters only for a plugin whose guesses never
     * settle.
     */
    private static final int MAX_PLANS = 200;

    private final PreviewRequest request;
    private final Plugins plugins;
    private final Datasets datasets;
    private final Configuration configuration;
    private final Map<String, Serializable> learned = new HashMap<>();
    private final Secrets secrets = new Secrets();
    private Planned planned;
    private String shown = "";

    private record Planned(PipelineFile file, Pipeline pipeline, Sampler.Choice choice, List<String> warnings) {}

    /**
     * The samples, and the pipeline that reads them in place of its sources.
     *
     * @param notes how the samples fell short */
    public record Ready(Pipeline pipeline, Map<String, Sample> samples, List<String> notes) {}

    /** The pipeline or the request is wrong. The message has every problem. */
    public static final class Failed extends Exception {
        private static final long serialVersionUID = 1;

        Failed(String message) {
            super(message);
        }
    }

    public Deployment(PreviewRequest request, Plugins plugins, Datasets datasets, Configuration configuration)
            throws IOException, Failed {
        this.datasets = datasets;
        this.request = request;
        this.plugins = request.samples().isEmpty() ? plugins : new SampledSourceType(request.samples()).beside(plugins);
        this.configuration = configuration;
        try {
            this.planned = plan();
        } catch (UserException e) {
            throw new Failed(e.reason());
        }
    }

    public Secrets secrets() {
        return secrets;
    }

    /** Stops hiding, in the preview's records, the values of environment variables that occur in this text. */
    public void showValuesIn(String text) {
        shown = text;
    }

    /** The values that the preview's records show as references. */
    public Secrets hiddenInRecords() {
        return secrets.withoutVariablesIn(shown);
    }

    public PreviewRequest request() {
        return request;
    }

    List<String> warnings() {
        return planned.warnings();
    }

    /** Returns the pipeline with its real sources, and with the types that have been guessed so far. */
    public Pipeline pipeline() {
        return planned.pipeline();
    }

    /** Returns a source's type and properties as a text, which is equal for two sources that would read the same records. */
    public String definition(String source) {
        return planned.file().stages().stream()
                .filter(entry -> entry.name().text().equals(source))
                .map(entry -> entry.type().text() + " "
                        + new TreeMap<>(
                                entry.properties().toValues(planned.file().parametersOf(entry)::substitute)))
                .collect(Collectors.joining(
                        "", "", " " + planned.file().settings().zoneId()));
    }

    private Planned plan() throws IOException {
        Map<String, String> parameters = Parameters.withTime(request.parameters(), request.started());
        Problems loose = new Problems(request.text());
        PipelineFile whole = PipelineFile.read(parameters, configuration, loose)
                .orElseThrow(() -> new UserException(loose.show(Problems.Severity.TYPE)));
        Validator validator = new Validator(request.parameters(), plugins, datasets, configuration);
        PipelineTrimmer trimmer = new PipelineTrimmer(validator.expand(whole, loose), request, plugins);
        Problems problems = new Problems(request.text(), secrets);
        PipelineFile file = trimmer.trim(validator.expand(
                PipelineFile.read(
                                parameters,
                                configuration,
                                problems,
                                position -> trimmer.keeps(whole.stages().get(position)))
                        .orElseThrow(),
                problems));
        Pipeline pipeline = validator.validate(file, problems, this);
        if (problems.count(Problems.Severity.TYPE) > 0) {
            throw new UserException(problems.show(Problems.Severity.TYPE));
        }
        Map<String, Transform> conditions = new HashMap<>();
        for (Map.Entry<String, String> where : request.where().entrySet()) {
            if (!request.samples().containsKey(where.getKey())) {
                conditions.put(where.getKey(), condition(where.getKey(), where.getValue(), file, pipeline));
            }
        }

        return new Planned(
                file,
                pipeline,
                new Sampler.Choice(request.limit(), conditions, trimmer.supplied(), request.samples()),
                problems.count(Problems.Severity.WARNING) > 0
                        ? List.of(problems.show(Problems.Severity.TYPE))
                        : List.of());
    }

    /** Plans the condition as a filter on the source's schema, with the pipeline's parameters and zone. */
    private Transform condition(String source, String text, PipelineFile file, Pipeline pipeline) throws IOException {
        Schema schema = pipeline.sources().stream()
                .filter(stage -> stage.name().equals(source))
                .findFirst()
                .orElseThrow(() -> new UserException("A condition chooses the records of a source, and \"" + source
                        + "\" is not one of the sources that run."
                        + Suggestions.hint(
                                "",
                                pipeline.sources().stream()
                                        .map(PlannedStage::name)
                                        .toList())))
                .plan()
                .schema();
        Problems problems = new Problems(new PipelineText("where", text), secrets);
        Location all = new Location(0, "", text.length());
        BiFunction<String, String, Tree.Mapping> property = (key, value) -> new Tree.Mapping(
                Map.of(key, new Tree.Entry(new Tree.Scalar(key, true, all), new Tree.Scalar(value, false, all))), all);
        List<PipelineFile.StageEntry> stages = List.of(
                new PipelineFile.StageEntry(
                        new Name(source + " (all)", all),
                        new Name(SampledSourceType.TYPE, all),
                        List.of(),
                        property.apply("of", "all")),
                new PipelineFile.StageEntry(
                        new Name(source, all), new Name("filter", all), List.of(), property.apply("where", text)));
        Plugins two = new Plugins(List.of(
                new SampledSourceType(Map.of("all", new Sample(schema, List.of(), false))),
                requireNonNull(plugins.find("filter"))));
        Pipeline filter = new Validator(Map.of(), two, Datasets.NONE, configuration)
                .validate(
                        new PipelineFile(
                                PipelineFile.Heading.NONE,
                                file.parameters().reportingTo(problems),
                                file.settings(),
                                stages,
                                Optional.empty(),
                                List.of()),
                        problems,
                        new Validator.Session() {
                            @Override
                            public Optional<Problems.Severity> unreadOutput() {
                                return Optional.empty();
                            }
                        });
        if (problems.count(Problems.Severity.TYPE) > 0) {
            throw new UserException(problems.show(Problems.Severity.TYPE));
        }
        return filter.stages().get(1).asTransform();
    }

    /**
     * Reads the samples. If a record on the way does not fit a source's guess, the pipeline is planned again.
     *
     * @throws UserException if a source cannot be read, or the wider types make the pipeline wrong
     */
    public Ready sample(AtomicBoolean stopped) throws IOException {
        return sample(stopped, planned.choice().limit());
    }

    /** Works like {@link #sample(AtomicBoolean)} with another limit, which may exceed the largest that a preview allows. */
    public Ready sample(AtomicBoolean stopped, int limit) throws IOException {
        return identity().run(() -> settle(stopped, limit));
    }

    Identity identity() {
        return Identity.of(planned.pipeline().configuration());
    }

    private Ready settle(AtomicBoolean stopped, int limit) throws IOException {
        for (int attempt = 0; attempt < MAX_PLANS; attempt++) {
            Pipeline pipeline = planned.pipeline();
            Sampler sampler = new Sampler(
                    pipeline,
                    new Sampler.Choice(
                            limit,
                            planned.choice().conditions(),
                            planned.choice().supplied(),
                            planned.choice().sampled()),
                    request.started(),
                    stopped);
            try {
                Map<String, Sample> samples = sampler.sample();
                List<PlannedStage> stages = pipeline.stages().stream()
                        .map(stage -> stage.isSource()
                                ? stage.with(
                                        new SampleSource(requireNonNull(samples.get(stage.name())), stage.asSource()))
                                : stage)
                        .toList();
                // A sample's share of rejects says nothing about the whole input, least of all if the sample was chosen
                // to show rejects.
                Optional<RejectLimit> max = pipeline.maxRejects()
                        .filter(given ->
                                !given.percent() || samples.values().stream().allMatch(Sample::whole));
                Pipeline ready =
                        new Pipeline(pipeline.heading(), stages, max, List.of(), secrets, pipeline.configuration());
                if (!learnFrom(ready, stopped)) {
                    return new Ready(ready, samples, sampler.notes());
                }
                planned = plan();
            } catch (SourceScan.GuessFailed e) {
                e.teach(learned);
                planned = plan();
            }
        }
        throw new IllegalStateException("The sources' guesses did not settle in " + MAX_PLANS + " plans");
    }

    /** Runs the transforms that guess their types on the samples, always in this process. Returns whether any learned something new. */
    private boolean learnFrom(Pipeline sampled, AtomicBoolean stopped) throws IOException {
        if (sampled.stages().stream().noneMatch(PlannedStage::guessesAsItTransforms)) {
            return false;
        }
        Configuration local = new Configuration(sampled.configuration());
        PreviewRun.confine(
                local,
                false,
                configuration.get(Resources.SCRATCH, "").startsWith("file:")
                        ? configuration.get(Resources.SCRATCH)
                        : "");
        Pipeline confined =
                new Pipeline(sampled.heading(), sampled.stages(), Optional.empty(), List.of(), secrets, local);
        Map<String, Serializable> found = new DryRun(
                        PreviewManager.SCRATCH_PREFIX + UUID.randomUUID(),
                        request.started(),
                        confined,
                        PreviewLink.None.INSTANCE)
                .learn(stopped);
        learned.putAll(found);
        return !found.isEmpty();
    }

    @Override
    public Optional<Serializable> learned(String stage) {
        return Optional.ofNullable(learned.get(stage));
    }

    @Override
    public Optional<Problems.Severity> unreadOutput() {
        return request.stage().isPresent() ? Optional.empty() : Optional.of(Problems.Severity.WARNING);
    }

    @Override
    public Optional<StagePlan> standIn(String source) {
        return Optional.ofNullable(request.samples().get(source)).map(SampledSourceType::plan);
    }
}
