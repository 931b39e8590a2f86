package dev.weir.transforms.join;

import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The {@code lookup} stage: a left join to a dataset that never gives more records than it gets. */
public final class Lookup implements Plugin<Lookup.Config> {
    @Stage(
            type = "lookup",
            doc =
                    "Adds fields from the record of a dataset that has the same keys. They are null where there is none. A record is rejected if the dataset has several for its keys that differ in those fields.",
            example = """
                    dataset: customers
                    keys: {customer_id: id}
                    fields: [name, country]""")
    public record Config(
            @Property("Its name in the catalog.") Name dataset,

            @Property(
                    value = "The fields that both have, or each field of the input and its field in the dataset.",
                    mayBeList = true)
            Map<Name, Name> keys,

            @Property(
                    value = "The dataset's fields to add, or each one and its new name. All but the keys if left out.",
                    mayBeList = true,
                    mayBeEmpty = true)
            Map<Name, Name> fields) {}

    @Override
    public StagePlan plan(Config config, StageContext context) throws IOException {
        Schema input = context.input();
        Schema dataset = context.addInput(config.dataset());
        FieldFlow flow = FieldFlow.passing(input);
        JoinKeys keys = JoinKeys.bind(config.keys(), input, dataset, context, flow);
        Schema schema = input;
        int[] targets = new int[dataset.size()];
        Arrays.fill(targets, JoinLayout.LEFT_OUT);
        for (Map.Entry<Name, Name> wanted : wanted(config, dataset, context).entrySet()) {
            Name from = wanted.getKey();
            FieldRef field = context.field(dataset, from);
            String name = from.equals(wanted.getValue())
                    ? field.path().root()
                    : wanted.getValue().text();
            if (field.slot() < 0) {
                continue;
            }
            if (!field.path().isTopLevel() || targets[field.slot()] != JoinLayout.LEFT_OUT) {
                context.error(from.location(), "can add each top-level field of the dataset once, and no part of one.");
            } else if (schema.indexOf(name) >= 0) {
                context.error(
                        from.location(),
                        "would have two fields called \"" + name + "\". Give it another name, as in `fields: {"
                                + from.text() + ": other_" + name + "}`.");
            } else {
                targets[field.slot()] = schema.size();
                schema = schema.with(field.field().named(name));
                // Every added field is compared, even if no later stage uses it, so that the same records are always
                // rejected as ambiguous.
                flow.feeds(name, 1, List.of(field.path().root()))
                        .reads(1, List.of(field.path().root()));
            }
        }
        if (dataset.extent() == Schema.Extent.UNKNOWN) {
            schema = new Schema(schema.fields(), Schema.Extent.UNKNOWN);
        }
        JoinLayout layout = new JoinLayout(input, dataset, schema, targets, Map.of(), context.zone());
        return StagePlan.of(new HashJoin(Join.Kind.LEFT, keys.nodes(), layout, null, true), schema, flow.rejects(true));
    }

    private static Map<Name, Name> wanted(Config config, Schema dataset, StageContext context) {
        Map<Name, Name> wanted = new LinkedHashMap<>(config.fields());
        for (int slot = 0; config.fields().isEmpty() && slot < dataset.size(); slot++) {
            int position = slot;
            if (config.keys().values().stream().noneMatch(key -> dataset.find(key.text()) == position)) {
                Name name = new Name(dataset.field(slot).name(), context.locate("dataset"));
                wanted.put(name, name);
            }
        }
        return wanted;
    }
}
