package dev.weir.models.pmml;

import dev.weir.api.Transformation;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.FieldRef;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.ShippedFile;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.plugin.Transform;
import dev.weir.api.schema.Schema;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code pmml} stage. */
public final class Pmml implements Plugin<Pmml.Config> {
    /** The greatest size allowed for a model's file. */
    public static final int MAX_BYTES = 256 << 20;

    @Stage(
            type = "pmml",
            doc =
                    "Adds the outputs of a PMML model. A value that the model holds invalid rejects its record, and a null goes to the model as missing.",
            example = """
            model: churn.pmml
            inputs: {tenure: months}
            outputs: {churn: probability_yes}""")
    public record Config(
            @Property(value = "The model's file, on the local disk.", reach = Property.Reach.LOCAL_FILE)
            Optional<String> model,

            @Property(
                    value =
                            "In the place of `model`: a model's name in the catalog. Each run takes the one that was last trained.",
                    reach = Property.Reach.ANYTHING)
            Optional<Name> dataset,

            @Property(
                    value = "The field for each of the model's inputs that has no field of its own name.",
                    mayBeEmpty = true)
            Map<String, Name> inputs,

            @Property(
                    value =
                            "Each new field and the model's output that it gets. If left out, every output is added under its own name.",
                    mayBeEmpty = true,
                    mayBeList = true)
            Map<String, Name> outputs) {}

    @Override
    public StagePlan plan(Config config, StageContext context) throws IOException {
        ShippedFile file = find(config, context);
        Location place = context.locate(config.model().isPresent() ? "model" : "dataset");
        ModelEvaluator model = new ModelEvaluator(file);
        Schema wanted = model.inputs();
        Schema input = context.input();
        config.inputs().forEach((name, field) -> {
            if (wanted.indexOf(name) < 0) {
                context.error(
                        field.location(),
                        "has a model with no input \"" + name + "\"." + Suggestions.hint(name, wanted.names()));
            }
        });
        List<FieldRef> arguments = wanted.names().stream()
                .map(name -> context.field(input, config.inputs().getOrDefault(name, new Name(name, place))))
                .toList();
        List<String> used = arguments.stream().map(field -> field.path().root()).toList();
        Map<String, Name> outputs = new LinkedHashMap<>(config.outputs());
        if (outputs.isEmpty()) {
            model.outputs().names().forEach(name -> outputs.put(name, new Name(name, place)));
        }
        Schema schema = input;
        FieldFlow flow = FieldFlow.passing(input).reads(0, used);
        List<Integer> chosen = new ArrayList<>();
        for (Map.Entry<String, Name> output : outputs.entrySet()) {
            Name source = output.getValue();
            int position = model.outputs().indexOf(source.text());
            if (position < 0) {
                context.error(
                        source.location(),
                        "has a model with no output \"" + source.text() + "\"."
                                + Suggestions.hint(
                                        source.text(), model.outputs().names()));
            } else if (schema.indexOf(output.getKey()) >= 0) {
                context.error(
                        source.location(),
                        "would overwrite the field \"" + output.getKey() + "\". Give it another name in `outputs`.");
            } else {
                schema = schema.with(model.outputs().field(position).named(output.getKey()));
                flow.feeds(output.getKey(), 0, used);
                chosen.add(position);
            }
        }
        flow.consults(model.fields(), outputs.keySet());
        return StagePlan.of(new Scoring(file, arguments, chosen, schema), schema, flow);
    }

    private static ShippedFile find(Config config, StageContext context) throws IOException {
        if (config.model().isPresent() == config.dataset().isPresent()) {
            throw new UserException("needs either `model`, a file, or `dataset`, the name of a model in the catalog.");
        } else if (config.dataset().isPresent()) {
            return CatalogModel.find(config.dataset().get(), (SourceContext) context);
        }
        context.describeFile("model", Map.of("format", "pmml"));
        return ShippedFile.of(config.model().orElseThrow());
    }

    /** @param chosen the positions of the model's outputs that fill the schema's last slots */
    private record Scoring(ShippedFile file, List<FieldRef> arguments, List<Integer> chosen, Schema schema)
            implements Transform, ShippedFile.Holder {
        @Override
        public List<ShippedFile> shipped() {
            return List.of(file);
        }

        @Override
        public Transformation<Event, Event> open(TaskContext task, int input) throws IOException {
            ModelEvaluator model = new ModelEvaluator(file);
            int first = schema.size() - chosen.size();
            return (event, emitter) -> {
                @Nullable Object[] results = model.score(arguments, event);
                event.reshape(schema.shape());
                for (int i = 0; i < chosen.size(); i++) {
                    event.setSlot(first + i, results[chosen.get(i)]);
                }
                emitter.emit(event);
            };
        }
    }
}
