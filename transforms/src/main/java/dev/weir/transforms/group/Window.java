package dev.weir.transforms.group;

import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.bind.FieldList;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.transforms.order.Ordering;
import dev.weir.transforms.order.RowOrder;
import dev.weir.transforms.order.TieGuess;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The {@code window} stage. */
public final class Window implements Plugin<Window.Config> {
    @Stage(
            type = "window",
            doc =
                    "Adds fields that depend on a record's place among those with its keys. Aggregates run from the key's first record to this one, unless `over` gives them a frame. Ties in the order break on the whole record.",
            example = """
                    keys: [customer]
                    order-by: [placed]
                    fields:
                      nth: row_number()
                      change: total - lag(total)
                      so_far: sum(total)
                      share: total / sum(total) over ()
                      weekly: avg(total) over (range between interval '6 days' preceding and current row)""")
    public record Config(
            @Property(
                    value = "The fields that say which records belong together. With none, all do.",
                    mayBeEmpty = true)
            List<Name> keys,

            @Property(
                    value = "The order, as for `sort`. It may be left out if every aggregate has `over ()`.",
                    mayBeEmpty = true)
            List<Name> orderBy,

            @Property(
                    "Each new field's name and its expression over the input's fields, aggregates and window functions, such as `row_number()` and `lag(x)`.")
            Map<Name, Expression> fields) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        Schema input = context.input();
        FieldList keys = FieldList.bind(config.keys(), context);
        Ordering ordering = Ordering.bind(config.orderBy(), context);
        WindowScope scope = new WindowScope(
                context, ordering.terms().subList(0, config.orderBy().size()));
        Map<String, Set<String>> origins = new LinkedHashMap<>();
        input.names().forEach(name -> origins.put(name, Set.of(name)));
        RowOrder order = RowOrder.of(ordering, config.orderBy().size());
        BitSet read = order.namedSlots();
        keys.references().stream().filter(key -> key.slot() >= 0).forEach(key -> read.set(key.slot()));
        Schema schema = input;
        Map<Integer, Node> outputs = new LinkedHashMap<>();
        for (Map.Entry<Name, Expression> field : config.fields().entrySet()) {
            int existing = input.find(field.getKey().text());
            String name =
                    existing < 0 ? field.getKey().text() : input.field(existing).name();
            Typed value = scope.bind(field.getValue());
            schema = schema.with(value.field().named(name));
            outputs.put(schema.indexOf(name), value.node());
            origins.put(name, scope.used());
            scope.used().forEach(used -> read.set(input.find(used)));
        }
        FieldFlow flow = new FieldFlow().readsAll(0, input);
        origins.forEach((field, from) -> flow.feeds(field, 0, from));
        return StagePlan.of(
                new WindowOperator(
                        keys.references(),
                        order,
                        TieGuess.hasFailed(context) ? order.carried() : read,
                        scope.columns(),
                        outputs,
                        schema),
                schema,
                flow);
    }

    /** Plans a window step from columns that are already bound. Its output has the input's fields and then a field for each column. */
    public static StagePlan step(List<FieldRef> keys, RowOrder order, List<WindowColumn> columns, Schema output) {
        Schema input = order.ordering().schema();
        FieldFlow flow = order.ordering().flow();
        Map<Integer, Node> outputs = new LinkedHashMap<>();
        for (WindowColumn column : columns) {
            int slot = input.size() + outputs.size();
            outputs.put(slot, new Node.Slot(slot, output.field(slot).type()));
            column.nodes()
                    .forEach(node -> flow.feeds(output.field(slot).name(), 0, Nodes.fields(node, input))
                            .rejects(flow.rejects() || node.canFail()));
        }
        return StagePlan.of(new WindowOperator(keys, order, order.carried(), columns, outputs, output), output, flow);
    }
}
