package dev.weir.etl.validate;

import dev.weir.api.event.Event;
import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.Source;
import dev.weir.api.io.SourceContext;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.FunctionPlugin;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.etl.config.ConfigBinder;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.etl.graph.StageData;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** The context of one stage while its plugin plans it. */
record PlanningContext(
        PipelineFile.StageEntry entry,
        List<String> inputNames,
        List<Schema> inputs,
        ValidationScope scope,
        AdjacentStages neighbours,
        Declarations declared)
        implements SourceContext {
    PlanningContext(
            PipelineFile.StageEntry entry,
            List<String> inputNames,
            List<Schema> inputs,
            ValidationScope scope,
            AdjacentStages neighbours) {
        this(entry, inputNames, inputs, scope, neighbours, new Declarations());
    }

    Parameters parameters() {
        return scope.file().parametersOf(entry);
    }

    /** Returns the names of the input stages. For an included stage, these are the names that the included file uses. */
    @Override
    public List<String> inputNames() {
        return namesInOwnFile()
                .map(ports ->
                        ports.stream().map(port -> Port.parse(port).stage()).toList())
                .orElse(inputNames);
    }

    private Optional<List<String>> namesInOwnFile() {
        return entry.origin().map(PipelineFile.Origin::inputNames).filter(names -> names.size() == inputNames.size());
    }

    List<Schema> withAdded(List<Schema> schemas) {
        return Stream.concat(
                        schemas.stream(),
                        declared.added.stream().map(added -> added.plan().schema()))
                .toList();
    }

    @Override
    public void describeFile(String property, Map<String, String> details) {
        if (entry.properties().get(property).orElse(null) instanceof Tree.Scalar written) {
            // The plugin may have been given a deployed copy, so the location comes from the path as it is written.
            String address = new Path(new File(parameters().substitute(written))
                            .getAbsoluteFile()
                            .toURI())
                    .toString();
            String location = scope.problems().secrets().hide(address);
            Optional<Dataset> description = Optional.of(new Dataset(property, location, details, Optional.empty()));
            declared.data = Optional.of(new StageData(
                    DatasetNames.derived(description, this),
                    false,
                    description,
                    location,
                    written.location(),
                    false,
                    address));
        }
    }

    @Override
    public StagePlan readDataset(Name dataset) throws IOException {
        return adopt(new NamedSources(scope, neighbours).dataset(entry.name().text(), dataset));
    }

    @Override
    public StagePlan readStream(Name stream, Optional<String> view, Map<String, Object> more) throws IOException {
        return adopt(new NamedSources(scope, neighbours).stream(entry.name().text(), stream, view, more));
    }

    private StagePlan adopt(PlannedStage source) {
        declared.data = source.usage().data();
        return source.plan();
    }

    @Override
    public Schema addInput(Name dataset) throws IOException {
        return add(dataset, Optional.empty());
    }

    @Override
    public Schema addInput(Name data, String type, Map<String, Object> properties) throws IOException {
        return add(data, Optional.of(new SourceDefinition(type, properties)));
    }

    private Schema add(Name data, Optional<SourceDefinition> definition) throws IOException {
        PlannedStage source =
                new NamedSources(scope, neighbours).inputOf(entry.name().text(), data, definition);
        declared.added.add(source);
        return source.plan().schema();
    }

    /** Returns the schemas of the stage's inputs, followed by those of the sources that the stage has added. */
    @Override
    public List<Schema> inputs() {
        return declared.added.isEmpty() ? inputs : withAdded(inputs);
    }

    ConfigBinder binder() {
        return new ConfigBinder(
                subject(),
                parameters(),
                scope.problems(),
                written -> LocalFiles.locate(
                        LocalFiles.Named.of(written, parameters()),
                        scope.problems().text(),
                        scope.datasets()));
    }

    /** The words with which a message about this stage begins. */
    String subject() {
        return entry.name().text().equals(PipelineFile.ERRORS)
                ? "`errors`"
                : "stage \"" + entry.name().text() + "\"";
    }

    @Override
    public Optional<Object> parameter(String name, Location location) {
        if (name.startsWith("run:")) {
            declared.runValues.add(name);
        }
        return parameters().get(name, location);
    }

    @Override
    public List<String> inputPorts() {
        List<Wiring.Link> links = neighbours.wiring().links(entry.name().text());
        return namesInOwnFile()
                .orElse(
                        links.size() == inputNames.size()
                                ? links.stream()
                                        .map(link -> link.port().toString())
                                        .toList()
                                : inputNames);
    }

    @Override
    public OptionalLong inputRecords(int input) {
        return input < inputNames.size()
                ? neighbours.records(inputNames.get(input))
                : OptionalLong.of(AdjacentStages.recordsOf(declared.added.get(input - inputNames.size())));
    }

    @Override
    public boolean inputHasStoredTypes(int input) {
        PlannedStage stage = input < inputNames.size()
                ? neighbours.planned().get(inputNames.get(input))
                : declared.added.get(input - inputNames.size());
        return stage != null && stage.isSource() && stage.asSource().hasStoredTypes();
    }

    @Override
    public Optional<FunctionPlugin> function(String name) {
        return scope.plugins().function(name);
    }

    @Override
    public ZoneId zone() {
        return scope.file().settings().zoneId();
    }

    @Override
    public Location locate(String property) {
        if (property.equals("from") && !entry.from().isEmpty()) {
            return entry.from().get(0).location();
        }
        return entry.properties()
                .get(property)
                .map(Tree::location)
                .orElse(entry.name().location());
    }

    @Override
    public void error(Location location, String message) {
        report(Problems.Severity.ERROR, location, message);
    }

    @Override
    public void typeError(Location location, String message) {
        report(Problems.Severity.TYPE, location, message);
    }

    @Override
    public void warning(Location location, String message) {
        report(Problems.Severity.WARNING, location, message);
    }

    void report(Problems.Severity severity, Location location, String message) {
        scope.problems().add(severity, location, subject() + " " + message);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Two inputs may be equal, and comparing wide ones for each name is slow.
    public FieldRef field(Schema schema, FieldPath path, Location location) {
        FieldRef field = new FieldBinder(this).bind(schema, path, location);
        if (field.slot() < 0) {
            scope.problems().missingField(location, path.toString());
        }
        List<Schema> all = withAdded(inputs);
        // A schema that is none of the inputs' is one that the stage has made from them.
        boolean own = all.stream().noneMatch(input -> input == schema);
        declared.references.add(new PlannedStage.Reference(
                location,
                field.path().root(),
                IntStream.range(0, all.size())
                        .filter(input -> all.get(input) == schema)
                        .findFirst()
                        .orElse(-1),
                field.slot()));
        for (int input = 0; input < all.size(); input++) {
            if ((own || all.get(input) == schema)
                    && all.get(input).indexOf(field.path().root()) >= 0) {
                declared.named.add(new FieldFlow.Input(input, field.path().root()));
            }
        }
        return field;
    }

    @Override
    public Configuration configuration() {
        return scope.configuration();
    }

    @Override
    public Optional<Serializable> learned() {
        return scope.session().learned(entry.name().text());
    }

    @Override
    public void wantAsText(Field field) {
        scope.wantedAsText().addAll(field.guesses());
    }

    @Override
    public Optional<Field.Guess> guess(String column) {
        return Optional.of(new Field.Guess(entry.name().text(), column))
                .filter(guess -> !scope.wantedAsText().contains(guess));
    }

    @Override
    public void willList(Path path) throws IOException {
        scope.session().willList(path, scope.configuration());
    }

    @Override
    public List<Object> sample(FieldRef field) {
        return neighbours.sample(entry.name().text(), field, scope.configuration());
    }

    @Override
    public Predicate<Event> mayBeKept(Schema known) {
        return neighbours.mayBeKept(entry.name().text(), known, scope);
    }

    @Override
    public boolean hasErrors() {
        return scope.problems().count(Problems.Severity.UNSEEN) > 0;
    }

    @Override
    public boolean isReplaying() {
        return scope.replay().isPresent();
    }

    @Override
    public List<Unread> replayedText() {
        return scope.replay()
                .map(replay -> replay.unreadBy(entry.name().text()))
                .orElse(List.of());
    }

    @Override
    public boolean isRecovering() {
        return scope.session().isRecovering();
    }

    @Override
    public boolean getsIncrement() {
        return !inputNames.isEmpty()
                && Pipeline.fedOnlyByIncrements(
                                neighbours.planned().values(),
                                source -> !source.markBefore().isEmpty())
                        .containsAll(inputNames);
    }

    @Override
    public void requireAllowed(Path path) throws IOException {
        Optional<Confinement> confinement = Confinement.of(configuration());
        if (confinement.isPresent()) {
            confinement.get().requireFound(path, configuration());
        }
    }

    @Override
    public List<Operator> filtersAfter(Schema schema) {
        return neighbours.filtersAfter(entry.name().text(), schema, scope);
    }

    @Override
    public List<Source> earlierSources() {
        return neighbours.planned().values().stream()
                .filter(PlannedStage::isSource)
                .map(PlannedStage::asSource)
                .toList();
    }
}
