package dev.weir.service.catalog;

import static java.util.Objects.requireNonNull;

import dev.weir.api.plugin.FieldFlow;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows the sources' fields through a pipeline, by the stages' own declarations. */
final class FieldTrace {
    private final Map<Port, Map<String, Set<Origin>>> ports = new HashMap<>();
    private final Map<String, Map<String, Set<Origin>>> written = new HashMap<>();
    private final Set<Origin> used = new HashSet<>();

    /** A field of a source. */
    record Origin(String stage, String field) {}

    FieldTrace(Pipeline pipeline) {
        pipeline.stages().forEach(this::add);
    }

    /** Returns, for each field that a sink writes, the source fields that it is computed from. */
    Map<String, Set<Origin>> written(PlannedStage sink) {
        return requireNonNull(written.get(sink.name()));
    }

    /** The fields of a source that some stage names, or that reach a sink. */
    Set<String> used(PlannedStage source) {
        return source.plan().schema().names().stream()
                .filter(field -> used.contains(new Origin(source.name(), field)))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private void add(PlannedStage stage) {
        Map<String, Set<Origin>> fields = new LinkedHashMap<>();
        for (String field : (stage.isSink() ? stage.dataSchema() : stage.shownSchema()).names()) {
            Stream<FieldFlow.Input> inputs = stage.plan().ports().isEmpty()
                    ? IntStream.range(0, stage.inputs().size()).mapToObj(input -> new FieldFlow.Input(input, field))
                    : stage.plan().flow().origins(field).stream();
            Set<Origin> from = origins(stage, inputs);
            stage.plan().flow().consultedFor(field).forEach(name -> from.add(new Origin(stage.name(), name)));
            fields.put(field, stage.isSource() ? Set.of(new Origin(stage.name(), field)) : from);
        }
        stage.plan().ports().forEach(port -> ports.put(new Port(stage.name(), port), fields));
        written.put(stage.name(), fields);

        Set<Origin> rejected = stage.isSource()
                ? fields.values().stream().flatMap(Set::stream).collect(Collectors.toCollection(LinkedHashSet::new))
                : origins(stage, IntStream.range(0, stage.ownInputs()).boxed().flatMap(input -> all(stage, input)));
        ports.put(new Port(stage.name(), PipelineFile.ERRORS), Map.of("record", rejected));

        // A sink of rejects works whatever fields they have, and a stage that reads every field depends on none in
        // particular.
        if (stage.isSink() && stage.inputs().stream().noneMatch(Port::isErrors)) {
            fields.values().forEach(used::addAll);
        }
        used.addAll(origins(stage, stage.usage().named().stream()));
        for (int input = 0; input < stage.inputs().size(); input++) {
            Set<FieldFlow.Input> read = stage.plan().flow().reads();
            if (!all(stage, input).allMatch(read::contains)) {
                used.addAll(origins(stage, all(stage, input).filter(read::contains)));
            }
        }
    }

    private static Stream<FieldFlow.Input> all(PlannedStage stage, int input) {
        return stage.inputSchemas().get(input).names().stream().map(field -> new FieldFlow.Input(input, field));
    }

    private Set<Origin> origins(PlannedStage stage, Stream<FieldFlow.Input> inputs) {
        return inputs.filter(input -> input.input() < stage.inputs().size())
                .flatMap(input -> ports
                        .getOrDefault(stage.inputs().get(input.input()), Map.of())
                        .getOrDefault(input.field(), Set.of())
                        .stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
