package dev.weir.transforms.record;

import dev.weir.api.UserException;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.expressions.bind.FieldList;
import dev.weir.expressions.eval.Cast;
import dev.weir.expressions.eval.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The {@code unpivot} stage. */
public final class Unpivot implements Plugin<Unpivot.Config> {

    @Stage(
            type = "unpivot",
            doc =
                    "Gives one record for each of the listed fields, with that field's name and its value in the place of them all. The values get the fields' common type. A null gives a record too.",
            example = """
                    fields: [jan, feb, mar]
                    names-to: month
                    values-to: takings""")
    public record Config(
            @Property("The fields that become records.") List<Name> fields,

            @Property(value = "The new field that holds their names.", fallback = "name")
            Name namesTo,

            @Property(value = "The new field that holds their values.", fallback = "value")
            Name valuesTo) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        Schema input = context.input();
        FieldList listed = FieldList.bind(config.fields(), context);
        Field value = listed.fields().stream()
                .reduce((known, field) -> Union.unite(known, field, context, "fields"))
                .orElseThrow();
        Set<Integer> gone = listed.references().stream()
                .filter(field -> field.path().isTopLevel())
                .map(FieldRef::slot)
                .collect(Collectors.toSet());
        int[] kept = IntStream.range(0, input.size())
                .filter(slot -> !gone.contains(slot))
                .toArray();
        Schema schema = new Schema(IntStream.of(kept).mapToObj(input::field).toList(), input.extent());
        schema = add(schema, config.namesTo(), new Field("", Type.STRING).withDeclared(true));
        schema = add(schema, config.valuesTo(), value);
        List<List<Node>> alternatives = new ArrayList<>();
        for (FieldRef field : listed.references()) {
            Node name = new Node.Constant(
                    Text.of(listed.fields().get(alternatives.size()).name()));
            alternatives.add(List.of(name, Cast.widen(Node.of(field), field.type(), value.type(), context.zone())));
        }
        return new Expand(schema, kept, alternatives, true).step(input);
    }

    private static Schema add(Schema schema, Name name, Field field) {
        if (schema.indexOf(name.text()) >= 0) {
            throw new UserException("would have two fields called \"" + name.text()
                    + "\". Choose another name in `names-to` or `values-to`.");
        }
        return schema.with(field.named(name.text()));
    }
}
