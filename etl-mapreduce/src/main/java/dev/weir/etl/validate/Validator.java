package dev.weir.etl.validate;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.security.Identity;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Plans each stage of a pipeline file against the schemas of its inputs.
 *
 * @param parameters the parameters given on the command line
 */
public record Validator(
        Map<String, String> parameters, Plugins plugins, Datasets datasets, Configuration configuration) {
    /** The hooks through which a run or a preview takes part in validation. */
    public interface Session {
        /** The session of a validation outside any run, which has no side effects. */
        Session NONE = new Session() {};

        /** See {@link StageContext#learned}. */
        default Optional<Serializable> learned(String stage) {
            return Optional.empty();
        }

        /** See {@link SourceContext#willList}. */
        default void willList(Path path, Configuration configuration) throws IOException {}

        /** False in a run whose logical time is only the time at which it started. */
        default boolean isTimeGiven() {
            return true;
        }

        /** See {@link SourceContext#isRecovering}. */
        default boolean isRecovering() {
            return false;
        }

        /**
         * Returns a plan to use in place of a source that a stage has added to its inputs, such as an earlier sample of it. If this is
         * empty, the real source is planned.
         */
        default Optional<StagePlan> standIn(String source) {
            return Optional.empty();
        }

        /**
         * The severity with which an output that no stage reads is reported, or empty not to report it. In a preview, such an output loses
         * no records.
         */
        default Optional<Problems.Severity> unreadOutput() {
            return Optional.of(Problems.Severity.ERROR);
        }
    }

    /**
     * Validates the pipeline file whose text {@code problems} holds. Returns the stages that could be planned, and adds what is wrong with
     * the others to {@code problems}.
     */
    public Pipeline validate(Problems problems, Session session) throws IOException {
        Optional<PipelineFile> read = PipelineFile.read(parameters, configuration, problems);
        return read.isEmpty()
                ? new Pipeline(
                        PipelineFile.Heading.NONE,
                        List.of(),
                        Optional.empty(),
                        List.of(),
                        problems.secrets(),
                        configuration)
                : validate(read.get(), problems, session);
    }

    /** Returns the file with each {@code include} replaced by the stages of the included file. */
    public PipelineFile expand(PipelineFile file, Problems problems) throws IOException {
        return new Includes(file, this, problems).expanded();
    }

    /** Parses the text that {@code problems} holds, and expands its includes. Returns empty if the text cannot be read as a pipeline. */
    public Optional<PipelineFile> read(Problems problems) throws IOException {
        Optional<PipelineFile> file = PipelineFile.read(parameters, configuration, problems);
        return file.isEmpty() ? file : Optional.of(expand(file.get(), problems));
    }

    /** As {@link #validate(Problems, Session)}, for a file that has been read, and perhaps changed. */
    public Pipeline validate(PipelineFile written, Problems problems, Session session) throws IOException {
        PipelineFile file = expand(written, problems);
        Configuration settled = file.settings().applyTo(configuration);
        settled.set(Parameters.TIME, parameters.getOrDefault(Parameters.TIME, ""));
        return Identity.of(settled).run(() -> {
            ValidationScope scope = new ValidationScope(file, problems, settled, session, plugins, datasets);
            if (parameters.containsKey(Parameters.REPLAY) && !session.isRecovering()) {
                Optional<ReplayedRejects> rejects =
                        ReplayedRejects.read(requireNonNull(parameters.get(Parameters.REPLAY)), scope);
                scope = rejects.isPresent() ? scope.replaying(rejects.get()) : scope;
            }
            Runnable undo = problems.undo();
            for (; ; undo.run()) {
                int known = scope.wantedAsText().size();
                Pipeline pipeline = validate(scope);
                if (scope.wantedAsText().size() == known) {
                    return scope.replay().isEmpty() || problems.count(Problems.Severity.TYPE) > 0
                            ? pipeline
                            : new Replay(pipeline, scope).pipeline();
                }
            }
        });
    }

    private Pipeline validate(ValidationScope scope) throws IOException {
        PipelineFile file = scope.file();
        Problems problems = scope.problems();
        Session session = scope.session();

        Wiring wiring = new Wiring(file.stages(), plugins, problems);
        Map<String, PlannedStage> planned = new LinkedHashMap<>();
        for (PipelineFile.StageEntry entry : wiring.ordered()) {
            List<Wiring.Link> links = wiring.links(entry.name().text());
            List<Schema> schemas = links.stream()
                    .map(link -> schemaAt(link, entry, planned, problems))
                    .map(schema -> scope.replay()
                            .map(replay -> replay.widen(entry.name().text(), schema))
                            .orElse(schema))
                    .toList();
            plan(
                            entry,
                            links.stream().map(Wiring.Link::port).toList(),
                            schemas,
                            scope,
                            new AdjacentStages(wiring, planned))
                    .forEach(stage -> planned.put(stage.name(), stage));
        }
        Set<Port> taken = wiring.read();
        if (wiring.isIntact() && session.unreadOutput().isPresent()) {
            wiring.ordered()
                    .forEach(entry -> checkRead(
                            entry,
                            planned.get(entry.name().text()),
                            taken,
                            session.unreadOutput().get(),
                            problems));
        }
        List<PipelineFile.StageEntry> entries = new ArrayList<>(wiring.ordered());
        if (file.handler().isPresent()) {
            List<Port> untaken = planned.values().stream()
                    .filter(stage -> stage.plan().flow().rejects())
                    .map(stage -> new Port(stage.name(), PipelineFile.ERRORS))
                    .filter(port -> !taken.contains(port))
                    .toList();
            entries.add(file.handler().get().stage());
            planHandler(file.handler().get().stage(), untaken, scope)
                    .ifPresent(stage -> planned.put(stage.name(), stage));
        }
        new CrossChecks(entries, planned, scope).report();
        return new Pipeline(
                file.heading(),
                List.copyOf(planned.values()),
                file.handler().flatMap(PipelineFile.Handler::max),
                planActions(scope),
                problems.secrets(),
                scope.configuration());
    }

    private List<PlannedStage> planActions(ValidationScope scope) {
        List<PlannedStage> actions = new ArrayList<>();
        for (PipelineFile.StageEntry entry : scope.file().after()) {
            Plugin<?> plugin = plugins.find(entry.type().text());
            if (plugin != null
                    && (Plugins.describe(plugin).inputs() != Stage.Inputs.ACTION
                            || !entry.from().isEmpty())) {
                scope.problems()
                        .error(entry.type().location(), "`after` takes actions, such as sql, which have no input.");
            } else {
                actions.addAll(plan(entry, List.of(), List.of(), scope, AdjacentStages.none(scope)));
            }
        }
        return actions;
    }

    private static Schema schemaAt(
            Wiring.Link link, PipelineFile.StageEntry reader, Map<String, PlannedStage> planned, Problems problems) {
        PlannedStage from = planned.get(link.port().stage());
        if (from == null) {
            return Schema.UNKNOWN;
        } else if (link.port().isErrors()) {
            return from.rejects();
        } else if (from.plan().ports().contains(link.port().name())) {
            return from.plan().schema();
        }
        List<String> ports = from.plan().ports().stream()
                .map(port -> new Port(from.name(), port).toString())
                .toList();
        problems.error(
                link.location(),
                "stage \"" + reader.name().text() + "\" reads \"" + link.port() + "\", "
                        + (ports.isEmpty()
                                ? "but a " + from.type() + " stage has no output. Name the stage to read in `from`."
                                : "which is not an output of that stage."
                                        + Suggestions.hint(link.port().toString(), ports)));
        return Schema.UNKNOWN;
    }

    /** Returns the sources that the stage added, followed by the stage itself, or an empty list if the stage cannot be planned. */
    private List<PlannedStage> plan(
            PipelineFile.StageEntry entry,
            List<Port> inputs,
            List<Schema> schemas,
            ValidationScope scope,
            AdjacentStages neighbours) {
        String type = entry.type().text();
        Plugin<?> plugin = plugins.find(type);
        if (plugin == null) {
            if (!type.isEmpty()) {
                scope.problems()
                        .error(
                                entry.type().location(),
                                "there is no stage type \"" + type + "\"."
                                        + Suggestions.hint(type, plugins.all().keySet()));
            }
            return List.of();
        }
        boolean wired = !schemas.isEmpty()
                || (Plugins.describe(plugin).inputs() == Stage.Inputs.ANY
                        && entry.from().isEmpty())
                || List.of(Stage.Inputs.NONE, Stage.Inputs.ACTION)
                        .contains(Plugins.describe(plugin).inputs());
        PlanningContext context = wired
                ? new PlanningContext(entry, inputs.stream().map(Port::stage).toList(), schemas, scope, neighbours)
                : new PlanningContext(
                        entry, List.of("", ""), List.of(Schema.UNKNOWN, Schema.UNKNOWN), scope, neighbours);
        return new StagePlanner(context).stages(plugin, inputs, schemas);
    }

    private Optional<PlannedStage> planHandler(
            PipelineFile.StageEntry entry, List<Port> untaken, ValidationScope scope) {
        Optional<PlannedStage> handler = plan(
                        entry,
                        List.of(new Port(PipelineFile.ERRORS, "")),
                        List.of(PlannedStage.HANDLED),
                        scope,
                        AdjacentStages.none(scope))
                .stream()
                .reduce((added, own) -> own);
        if (handler.isPresent() && !handler.get().isSink()) {
            scope.problems().error(entry.type().location(), "`errors` needs a sink, such as write-file, as its type.");
        } else if (handler.isPresent() && handler.get().sinkSteps().isPresent()) {
            // A sink's steps are planned for one input, but the error handler has an input for each stage that can
            // reject.
            scope.problems()
                    .error(
                            entry.type().location(),
                            handler.get().writesFiles()
                                    ? "`errors` needs a sink that writes each record as it comes, such as write-file."
                                    : "`errors` cannot merge into a table, or replace part of a file of one. Append to it, or replace whole partitions.");
        }
        return handler.map(stage -> new PlannedStage(
                stage.name(),
                stage.type(),
                untaken,
                Collections.nCopies(untaken.size(), PlannedStage.HANDLED),
                stage.plan(),
                stage.usage()));
    }

    private static void checkRead(
            PipelineFile.StageEntry entry,
            @Nullable PlannedStage stage,
            Set<Port> taken,
            Problems.Severity severity,
            Problems problems) {
        for (String name : stage == null ? List.<String>of() : stage.plan().ports()) {
            Port port = new Port(entry.name().text(), name);
            if (!taken.contains(port)
                    && !requireNonNull(stage).plan().discarded().contains(name)) {
                problems.add(
                        severity,
                        entry.name().location(),
                        "nothing reads " + (name.isEmpty() ? "stage" : "the port") + " \"" + port
                                + "\", so its records would be lost. "
                                + (name.isEmpty()
                                        ? "Add a sink after it, or remove it."
                                        : "Add a stage with `from: " + port + "`, or list \"" + name
                                                + "\" in `discard`."));
            }
        }
    }

    /**
     * A stage's configuration, bound as it would be in a pipeline, with its connection and its secrets in place.
     *
     * @param properties as a pipeline file would hold them
     * @throws UserException if they are wrong
     */
    public <C extends Record> C bind(Plugin<C> plugin, Map<String, Object> properties) throws IOException {
        String type = plugin.configuration().getAnnotation(Stage.class).type();
        Problems problems = new Problems(new PipelineText(type, "stages:\n  - type: " + type + "\n"));
        PipelineFile file =
                PipelineFile.read(parameters, configuration, problems).orElseThrow();
        PipelineFile.StageEntry written = file.stages().get(0);
        ValidationScope scope = new ValidationScope(file, problems, configuration, Session.NONE, plugins, datasets);
        PipelineFile.StageEntry entry =
                new PipelineFile.StageEntry(written.name(), written.type(), List.of(), (Tree.Mapping)
                        Tree.of(properties, written.type().location()));
        return new StagePlanner(new PlanningContext(entry, List.of(), List.of(), scope, AdjacentStages.none(scope)))
                .bind(plugin)
                .filter(bound -> problems.count(Problems.Severity.ERROR) == 0)
                .orElseThrow(() -> new UserException(problems.show(Problems.Severity.TYPE)));
    }
}
