package dev.weir.etl.file;

import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Property;
import dev.weir.etl.config.ConfigBinder;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.etl.text.TreeReader;
import dev.weir.values.Names;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * A pipeline file, parsed as far as it can be without knowing the stage types.
 *
 * @param handler the {@code errors} block
 * @param after the actions
 * @param recipients the entries of {@code notify}
 */
public record PipelineFile(
        Heading heading,
        Parameters parameters,
        Settings settings,
        List<StageEntry> stages,
        Optional<Handler> handler,
        List<StageEntry> after,
        List<Recipient> recipients,
        Optional<Trigger> trigger) {
    /** Creates a file with no recipients and no trigger, for a caller that only needs its stages to be planned. */
    public PipelineFile(
            Heading heading,
            Parameters parameters,
            Settings settings,
            List<StageEntry> stages,
            Optional<Handler> handler,
            List<StageEntry> after) {
        this(heading, parameters, settings, stages, handler, after, List.of(), Optional.empty());
    }

    /** The name that the {@code errors} block has as a stage, and the port of a stage's rejects. */
    public static final String ERRORS = "errors";

    public static final int MAX_STAGES = 500;

    private static final List<String> INCLUDED_KEYS = List.of("name", "description", "params", "stages");
    private static final List<String> KEYS = List.of(
            "name", "description", "tags", "params", "settings", "errors", "stages", "after", "notify", "trigger");
    private static final List<String> STAGE_KEYS = List.of("name", "type", "from");

    /**
     * One stage as it was written.
     *
     * @param from the stage's inputs, or an empty list if {@code from} was left out
     * @param origin is present only if the stage comes from an included file
     */
    public record StageEntry(Name name, Name type, List<Name> from, Tree.Mapping properties, Optional<Origin> origin) {
        public StageEntry(Name name, Name type, List<Name> from, Tree.Mapping properties) {
            this(name, type, from, properties, Optional.empty());
        }

        public StageEntry reading(List<Name> inputs) {
            return new StageEntry(name, type, inputs, properties, origin);
        }
    }

    /**
     * The context that a stage keeps from the included file in which it was written.
     *
     * @param inputNames the names that the included file uses for the stage's inputs, in order
     */
    public record Origin(Parameters parameters, List<String> inputNames) {}

    /** The stages and the parameters of an included file. */
    public record Included(List<StageEntry> stages, Parameters parameters) {}

    /** The error handler, and the most rejects that a run may give it. */
    public record Handler(StageEntry stage, Optional<RejectLimit> max) {}

    /** The parameters that a stage sees: the file's own, unless the stage comes from an included file. */
    public Parameters parametersOf(StageEntry stage) {
        return stage.origin()
                .map(origin -> parameters.viewOf(origin.parameters()))
                .orElse(parameters);
    }

    /** Every stage, the error handler and the actions. */
    public List<StageEntry> entries() {
        return Stream.of(stages.stream(), handler.map(Handler::stage).stream(), after.stream())
                .flatMap(each -> each)
                .toList();
    }

    /** A stage's properties, with each parameter's value in its place and secrets left as references. */
    public Map<String, Object> propertiesOf(String stage) {
        return entries().stream()
                .filter(entry -> entry.name().text().equals(stage))
                .findFirst()
                .<Map<String, Object>>map(
                        entry -> new TreeMap<>(entry.properties().toValues(parametersOf(entry)::shown)))
                .orElse(Map.of());
    }

    /** What the catalog shows of a pipeline. */
    public record Heading(String name, String description, List<String> tags) {
        public static final Heading NONE = new Heading("", "", List.of());
    }

    private record WrittenHeading(
            @Property("The pipeline's name.") Optional<String> name,
            @Property("What it is for.") Optional<String> description,

            @Property(value = "Words to find it by.", mayBeEmpty = true)
            List<String> tags) {}

    private record StageHeading(
            @Property("What other stages and the report call it.")
            Optional<Name> name,

            @Property("One of those that `weir plugins` lists.")
            Name type,

            @Property(value = "Its inputs.", mayBeEmpty = true)
            List<Name> from) {}

    /** Reads the pipeline file, and adds what is wrong with it to {@code problems}. Returns empty if the file has no stages to check. */
    public static Optional<PipelineFile> read(
            Map<String, String> givenParameters, Configuration configuration, Problems problems) throws IOException {
        return read(givenParameters, configuration, problems, position -> true);
    }

    /** @param checked the positions of the stages whose problems are reported; the others may be unfinished */
    public static Optional<PipelineFile> read(
            Map<String, String> givenParameters, Configuration configuration, Problems problems, IntPredicate checked)
            throws IOException {
        Optional<Tree.Mapping> read = readMapping("the pipeline", problems);
        if (read.isEmpty()) {
            return Optional.empty();
        }
        Tree.Mapping top = read.get();
        requireKeys(top, KEYS, "a pipeline", problems);
        Tree.Mapping nothing = new Tree.Mapping(Map.of(), top.location());
        Tree.Mapping declared = block(top, "params", problems).orElse(nothing);
        Tree.Mapping written = block(top, "settings", problems).orElse(nothing);
        // The settings may use parameters, and the parameters need the settings' time zone and credential providers. So
        // the settings are first read provisionally, with their problems ignored.
        Problems unseen = new Problems(problems.text());
        Settings early = Settings.read(
                written, new Parameters(declared, givenParameters, ZoneOffset.UTC, configuration, unseen), unseen);
        Configuration settled = early.hadoop().isEmpty() ? configuration : early.applyTo(configuration);
        Parameters parameters = new Parameters(declared, givenParameters, early.zoneId(), settled, problems);
        Heading heading = heading(top.only(KEYS.subList(0, 3)), parameters, problems);
        Settings settings = Settings.read(written, parameters, problems);
        if (settings.hadoop().values().stream()
                .anyMatch(value -> !problems.secrets().credentials().hide(value).equals(value))) {
            problems.error(
                    written.location(),
                    "`settings` cannot hold a secret, since every job's configuration shows them. Hadoop reads its own passwords from the credential providers.");
        }
        Optional<Handler> handler = block(top, ERRORS, problems).flatMap(block -> handler(block, parameters, problems));
        Optional<List<StageEntry>> stages = stages(top, parameters, problems, checked);
        if (stages.isEmpty()) {
            return Optional.empty();
        }
        List<StageEntry> after = new ArrayList<>();
        top.items("after").forEach(item -> after.add(stage(item, "after" + (after.size() + 1), parameters, problems)));
        return Optional.of(new PipelineFile(
                heading,
                parameters,
                settings,
                stages.get(),
                handler,
                after,
                Recipient.read(top.items("notify"), parameters, problems),
                block(top, "trigger", problems).flatMap(block -> Trigger.read(block, parameters, problems))));
    }

    /** Reads the top-level mapping of any YAML or JSON file. If the file holds no mapping, this reports the problem and returns empty. */
    public static Optional<Tree.Mapping> readMapping(String what, Problems problems) throws IOException {
        return TreeReader.read(problems).flatMap(tree -> mapping(tree, what, problems));
    }

    public PipelineFile with(List<StageEntry> others) {
        return new PipelineFile(heading, parameters, settings, others, handler, after, recipients, trigger);
    }

    /**
     * Reads the file that a stage includes. Its problems are reported at their places in it.
     *
     * @param path where the stage names the file
     */
    public Optional<Included> include(StageEntry stage, Location path, PipelineText text, Problems problems)
            throws IOException {
        UnaryOperator<Location> place = inner -> path.within(text.name(), text.text(), inner);
        Problems own = new Problems(text);
        Optional<Tree.Mapping> read = readMapping("an included file", own).map(top -> (Tree.Mapping) top.placed(place));
        own.findings().forEach(problem -> problems.error(place.apply(problem.location()), problem.message()));
        if (read.isEmpty()) {
            return Optional.empty();
        }
        requireKeys(read.get(), INCLUDED_KEYS, "an included file", problems);
        Tree.Mapping nothing = new Tree.Mapping(Map.of(), stage.name().location());
        Parameters inner = parametersOf(stage)
                .ofIncluded(
                        block(read.get(), "params", problems).orElse(nothing),
                        block(stage.properties(), "params", problems).orElse(nothing),
                        "stage \"" + stage.name().text() + "\"");
        return stages(read.get(), inner, problems, position -> true).map(found -> new Included(found, inner));
    }

    /** Reports unknown top-level keys. A key that starts with {@code x-} is allowed, as a place to define YAML anchors. */
    private static void requireKeys(Tree.Mapping top, List<String> keys, String what, Problems problems) {
        top.without(keys).entries().forEach((key, entry) -> {
            if (!key.startsWith("x-")) {
                problems.error(
                        entry.key().location(), what + " has no key \"" + key + "\"." + Suggestions.hint(key, keys));
            }
        });
    }

    private static Optional<List<StageEntry>> stages(
            Tree.Mapping top, Parameters parameters, Problems problems, IntPredicate checked) {
        if (!(top.get("stages").orElse(top) instanceof Tree.Sequence list)
                || list.items().isEmpty()
                || list.items().size() > MAX_STAGES) {
            problems.error(
                    top.get("stages").orElse(top).location(),
                    "a pipeline needs `stages`: a list of 1 to " + MAX_STAGES + ", each with a name and a type.");
            return Optional.empty();
        }
        List<StageEntry> stages = new ArrayList<>();
        list.items()
                .forEach(item -> stages.add(stage(
                        item,
                        "stage" + (stages.size() + 1),
                        parameters,
                        checked.test(stages.size()) ? problems : new Problems(problems.text()))));
        return Optional.of(stages);
    }

    public String name() {
        return heading.name();
    }

    private static Heading heading(Tree.Mapping block, Parameters parameters, Problems problems) {
        WrittenHeading written = new ConfigBinder("the pipeline", parameters, problems)
                .bind(WrittenHeading.class, block)
                .orElse(new WrittenHeading(Optional.empty(), Optional.empty(), List.of()));
        if (written.name().filter(name -> !Names.isValid(name)).isPresent()) {
            problems.error(block.get("name").orElse(block).location(), "a pipeline's name is " + Names.RULE + ".");
        }
        if (!written.tags().stream().allMatch(Names::isValid)) {
            problems.error(block.get("tags").orElse(block).location(), "a tag is " + Names.RULE + ".");
        }
        return new Heading(
                written.name()
                        .map(problems.secrets()::hide)
                        .orElse(problems.text().stem()),
                problems.secrets().hide(written.description().orElse("")),
                written.tags().stream().map(problems.secrets()::hide).toList());
    }

    private static Optional<Tree.Mapping> block(Tree.Mapping top, String key, Problems problems) {
        return top.get(key).filter(tree -> !tree.isNull()).flatMap(tree -> mapping(tree, "`" + key + "`", problems));
    }

    static Optional<Tree.Mapping> mapping(Tree tree, String what, Problems problems) {
        if (tree instanceof Tree.Mapping mapping) {
            return Optional.of(mapping);
        }
        problems.error(tree.location(), what + " must be keys and values, as in `name: value`.");
        return Optional.empty();
    }

    /** Reads one stage. If its name, type or inputs are invalid, it gets an empty type, so that the other stages can still be checked. */
    private static StageEntry stage(Tree tree, String defaultName, Parameters parameters, Problems problems) {
        Name unnamed = new Name(defaultName, tree.location());
        Name untyped = new Name("", tree.location());
        Optional<Tree.Mapping> given = mapping(tree, "a stage", problems);
        if (given.isEmpty()) {
            return new StageEntry(unnamed, untyped, List.of(), new Tree.Mapping(Map.of(), tree.location()));
        }
        Name written = given.get().get("name").orElse(tree) instanceof Tree.Scalar scalar
                ? new Name(scalar.text(), scalar.location())
                : unnamed;
        Tree.Mapping properties = given.get().without(STAGE_KEYS);
        return new ConfigBinder("stage \"" + written.text() + "\"", parameters, problems)
                .bind(StageHeading.class, given.get().only(STAGE_KEYS))
                .map(heading ->
                        new StageEntry(heading.name().orElse(unnamed), heading.type(), heading.from(), properties))
                .orElse(new StageEntry(written, untyped, List.of(), properties));
    }

    private static Optional<Handler> handler(Tree.Mapping block, Parameters parameters, Problems problems) {
        block.only(List.of("name", "from"))
                .entries()
                .forEach((key, entry) -> problems.error(
                        entry.key().location(),
                        "`errors` takes no \"" + key + "\": it receives every reject that no stage takes."));
        Optional<RejectLimit> max = block.get("max").flatMap(tree -> {
            Optional<RejectLimit> limit =
                    RejectLimit.parse(tree instanceof Tree.Scalar scalar ? parameters.substitute(scalar) : "");
            if (limit.isEmpty()) {
                problems.error(tree.location(), "`errors` needs a number, or a share such as 0.1%, as its max.");
            }
            return limit;
        });
        return Optional.of(
                new Handler(stage(block.without(List.of("max", "name", "from")), ERRORS, parameters, problems), max));
    }
}
