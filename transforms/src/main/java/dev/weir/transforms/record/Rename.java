package dev.weir.transforms.record;

import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.eval.Evaluation;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The {@code rename} stage. */
public final class Rename implements Plugin<Rename.Config> {
    @Stage(
            type = "rename",
            doc =
                    "Renames fields, all at once, so two can swap names. Paths move a value into or out of a nested record.",
            example = """
            fields:
              Body Mass (g): mass
              user.id: user_id""")
    public record Config(
            @Property("Each field's old path and its new one.")
            Map<Name, Name> fields) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        Schema input = context.input();
        List<Field> fields = new ArrayList<>(input.fields());
        Map<FieldRef, Name> targets = new LinkedHashMap<>();
        config.fields().forEach((old, name) -> {
            if (targets.put(context.field(input, old), name) != null) {
                context.error(old.location(), "renames \"" + old.text() + "\" twice.");
            }
        });
        Map<FieldRef, Name> moves = new LinkedHashMap<>();
        targets.forEach((old, name) -> {
            if (old.slot() >= 0 && old.path().isTopLevel() && isTopLevel(input, name)) {
                fields.set(old.slot(), old.field().named(name.text()));
            } else {
                moves.put(old, name);
            }
        });
        Set<String> names = new HashSet<>();
        for (Field field : fields) {
            if (!names.add(field.name())) {
                return clash(
                        context,
                        targets.values().stream()
                                .filter(name -> name.text().equals(field.name()))
                                .findFirst()
                                .orElseThrow());
            }
        }
        return move(context, new Schema(fields, input.extent()), moves);
    }

    /** Whether a new name is that of a top-level field. A name with dots is a nested path only if its first part is an existing field. */
    private static boolean isTopLevel(Schema schema, Name name) {
        FieldPath path = StageContext.path(schema, name.text());
        return path.isTopLevel() || schema.find(path.root()) < 0;
    }

    private static StagePlan clash(StageContext context, Name name) {
        context.error(
                name.location(), "would have two fields called \"" + name.text() + "\". Drop or rename the other one.");
        return StagePlan.of(
                new Reslot(Schema.UNKNOWN, new int[0], List.of(), List.of(), List.of()),
                Schema.UNKNOWN,
                new FieldFlow());
    }

    /** @param renamed the input's slots under their new names */
    private static StagePlan move(StageContext context, Schema renamed, Map<FieldRef, Name> moves) {
        Schema schema = renamed;
        for (FieldRef old : moves.keySet()) {
            schema = old.slot() < 0
                    ? schema
                    : Schemas.remove(
                            schema,
                            new FieldPath(
                                    renamed.field(old.slot()).name(), old.path().steps()));
        }
        FieldFlow flow = new FieldFlow().rejects(!moves.isEmpty());
        int[] kept = schema.names().stream().mapToInt(renamed::indexOf).toArray();
        IntStream.of(kept)
                .forEach(slot -> flow.feeds(
                        renamed.field(slot).name(),
                        0,
                        List.of(context.input().field(slot).name())));
        List<FieldRef> destinations = new ArrayList<>();
        for (Map.Entry<FieldRef, Name> move : moves.entrySet()) {
            Name name = move.getValue();
            FieldPath path = isTopLevel(schema, name) ? FieldPath.of(name.text()) : Schemas.target(schema, name.text());
            if (Schemas.has(schema, path)) {
                return clash(context, name);
            }
            schema = Schemas.put(schema, path, move.getKey().field(), context, name.location());
            destinations.add(new FieldRef(
                    schema.indexOf(path.root()), path, move.getKey().field()));
            flow.feeds(path.root(), 0, List.of(move.getKey().path().root()));
            flow.reads(
                    0,
                    flow.origins(path.root()).stream()
                            .map(FieldFlow.Input::field)
                            .toList());
        }
        int[] sources = Arrays.copyOf(kept, schema.size());
        Arrays.fill(sources, kept.length, sources.length, -1);
        List<FieldRef> origins = List.copyOf(moves.keySet());
        List<FieldRef> nested = origins.stream()
                .filter(old -> old.slot() >= 0 && !old.path().isTopLevel())
                .toList();
        return StagePlan.of(
                new Reslot(schema, sources, Drop.lastElementsFirst(nested), PathColumns.readers(origins), destinations),
                schema,
                flow);
    }

    /**
     * @param expressions the expressions that read the values to move, one for each of the destinations
     */
    private record Reslot(
            Schema schema, int[] sources, List<FieldRef> removed, List<Node> expressions, List<FieldRef> destinations)
            implements Evaluating {
        @Override
        public void transform(Batch input, Evaluation run, BatchEmitter emitter) throws IOException {
            List<Vector> moving = new ArrayList<>();
            for (Node origin : expressions) {
                moving.add(PathColumns.contents(origin, run));
            }
            PathColumns.remove(removed, run);
            run.moveTo(run.batch().project(schema.shape(), sources));
            for (int i = 0; i < moving.size(); i++) {
                PathColumns.set(destinations.get(i), moving.get(i), schema.shape(), run);
            }
            run.errors().emit(input, run.batch(), emitter);
        }
    }
}
