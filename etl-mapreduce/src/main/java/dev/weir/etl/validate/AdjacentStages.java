package dev.weir.etl.validate;

import dev.weir.api.event.Event;
import dev.weir.api.event.FieldRef;
import dev.weir.api.io.SourceContext;
import dev.weir.api.io.Streaming;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.Selective;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.etl.text.Problems;
import dev.weir.values.hints.RangeFilter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;

/** What a stage that is being planned can learn from the stages around it. */
record AdjacentStages(Wiring wiring, Map<String, PlannedStage> planned) {
    private static final int USUAL_FIELD_BYTES = 7;

    static AdjacentStages none(ValidationScope scope) {
        return new AdjacentStages(new Wiring(List.of(), scope.plugins(), scope.problems()), Map.of());
    }

    /** See {@link SourceContext#mayBeKept}. */
    Predicate<Event> mayBeKept(String stage, Schema known, ValidationScope scope) {
        // A source that a stage has added to its inputs is named STAGE.SOURCE.
        String[] names = stage.split("\\.", 2);
        for (PipelineFile.StageEntry owner :
                names.length == 2 ? wiring.ordered() : List.<PipelineFile.StageEntry>of()) {
            if (owner.name().text().equals(names[0])
                    && scope.plugins().find(owner.type().text()) instanceof Selective<?> selective) {
                return test(
                        selective, new PlanningContext(owner, List.of(names[1]), List.of(known), scope.quiet(), this));
            }
        }
        return mayBeKept(stage, known, scope, new HashSet<>());
    }

    private Predicate<Event> mayBeKept(String stage, Schema known, ValidationScope scope, Set<String> met) {
        List<Predicate<Event>> readers = new ArrayList<>();
        for (PipelineFile.StageEntry reader : met.add(stage) ? wiring.ordered() : List.<PipelineFile.StageEntry>of()) {
            String name = reader.name().text();
            if (wiring.links(name).stream().anyMatch(link -> link.port().equals(new Port(stage, StagePlan.MAIN)))) {
                readers.add(
                        scope.plugins().find(reader.type().text()) instanceof Selective<?> selective
                                ? test(
                                                selective,
                                                new PlanningContext(
                                                        reader, List.of(stage), List.of(known), scope.quiet(), this))
                                        .and(
                                                selective.passesRecordsOn()
                                                        ? mayBeKept(name, known, scope, met)
                                                        : event -> true)
                                : event -> true);
            }
        }
        return event -> readers.isEmpty() || readers.stream().anyMatch(reader -> reader.test(event));
    }

    /** See {@link SourceContext#filtersAfter}. */
    List<Operator> filtersAfter(String source, Schema schema, ValidationScope scope) {
        List<Operator> filters = new ArrayList<>();
        for (String stage = source; filters.size() < wiring.ordered().size(); ) {
            Port port = new Port(stage, StagePlan.MAIN);
            List<PipelineFile.StageEntry> readers = wiring.ordered().stream()
                    .filter(reader -> wiring.links(reader.name().text()).stream()
                            .anyMatch(link -> link.port().equals(port)))
                    .toList();
            if (readers.size() != 1
                    || !(scope.plugins().find(readers.get(0).type().text()) instanceof Selective<?> selective)
                    || !selective.passesRecordsOn()) {
                break;
            }
            PlanningContext context =
                    new PlanningContext(readers.get(0), List.of(stage), List.of(schema), scope.quiet(), none(scope));
            List<PlannedStage> reader = new StagePlanner(context).stages(selective, List.of(port), List.of(schema));
            if (reader.size() != 1
                    || !(reader.get(0).operator() instanceof RangeFilter)
                    || context.scope().problems().count(Problems.Severity.UNSEEN) > 0) {
                break;
            }
            filters.add(reader.get(0).operator());
            stage = reader.get(0).name();
        }
        return filters;
    }

    private static <C extends Record> Predicate<Event> test(Selective<C> plugin, PlanningContext context) {
        return context.binder()
                .bind(plugin.configuration(), context.entry().properties())
                .map(configuration -> plugin.mayKeep(configuration, context.input(), context))
                .filter(test -> context.scope().problems().count(Problems.Severity.UNSEEN) == 0)
                .orElse(event -> true);
    }

    /** See {@link StageContext#inputRecords}. A stage is taken to give as many records as its largest input has. */
    OptionalLong records(String end) {
        Set<String> reaching = new HashSet<>(Set.of(end));
        List<PlannedStage> stages = List.copyOf(planned.values());
        long most = 1;
        for (int i = stages.size() - 1; i >= 0; i--) {
            PlannedStage stage = stages.get(i);
            if (!reaching.contains(stage.name())) {
                continue;
            }
            stage.inputs().forEach(port -> reaching.add(port.stage()));
            if (stage.operator() instanceof Streaming) {
                return OptionalLong.empty();
            } else if (stage.isSource()) {
                most = Math.max(most, recordsOf(stage));
            }
        }
        return OptionalLong.of(most);
    }

    static long recordsOf(PlannedStage source) {
        return source.asSource().bytes()
                / USUAL_FIELD_BYTES
                / Math.max(1, source.plan().schema().size());
    }

    /** See {@link StageContext#sample}. */
    List<Object> sample(String stage, FieldRef field, Configuration configuration) {
        return new ValueSample(planned, field)
                .take(wiring.links(stage).stream().map(Wiring.Link::port).toList(), configuration);
    }
}
