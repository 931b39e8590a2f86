package dev.weir.connectors.parse;

import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Plans a stage that parses one field's text into more fields. */
public final class ParsedFields {
    private ParsedFields() {}

    public static FieldRef text(Name name, StageContext context) {
        FieldRef field = context.field(context.input(), name);
        if (!field.type().is(Type.Kind.STRING) && !field.type().isDynamic()) {
            context.typeError(
                    name.location(),
                    "needs text to parse, and \"" + name.text() + "\" is of type " + field.type() + ".");
        }
        return field;
    }

    /**
     * @param extent whether there may be more fields than were added
     * @param operator creates the stage's operator from the output schema
     */
    public static StagePlan plan(
            FieldRef text,
            List<Field> added,
            Schema.Extent extent,
            StageContext context,
            Function<Schema, Operator> operator) {
        Schema input = context.input();
        List<Field> fields = new ArrayList<>(input.fields());
        List<String> read = List.of(text.path().root());
        FieldFlow flow = FieldFlow.passing(input).reads(0, read);
        for (Field field : added) {
            int taken = input.indexOf(field.name());
            if (taken < 0) {
                fields.add(field);
                flow.feeds(field.name(), 0, read);
            } else if (text.path().equals(FieldPath.of(field.name()))) {
                fields.set(taken, field);
            } else {
                context.error(
                        context.locate("field"),
                        "would overwrite the field \"" + field.name() + "\". Rename that first.");
            }
        }
        Schema schema = new Schema(fields, Collections.max(List.of(input.extent(), extent)));
        return StagePlan.of(operator.apply(schema), schema, flow);
    }
}
