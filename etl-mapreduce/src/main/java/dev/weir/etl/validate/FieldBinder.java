package dev.weir.etl.validate;

import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Location;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.etl.text.Problems;
import dev.weir.values.Suggestions;
import java.util.ArrayList;
import java.util.List;

/** Resolves a field path against a schema for one stage, and reports a path that names no field. */
record FieldBinder(PlanningContext stage) {
    FieldRef bind(Schema schema, FieldPath path, Location location) {
        FieldRef missing = new FieldRef(-1, path, new Field(path.leaf(), Type.NULL));
        int dotted = path.isTopLevel() || schema.find(path.root()) >= 0 ? -1 : schema.find(path.toString());
        int slot = dotted >= 0 ? dotted : member(schema, path.root(), "", location);
        if (slot < 0 || dotted >= 0) {
            return slot < 0 ? missing : FieldRef.at(schema, slot);
        }
        Field field = schema.field(slot);
        List<Object> steps = new ArrayList<>();
        for (Object step : path.steps()) {
            FieldPath parent = new FieldPath(schema.field(slot).name(), steps);
            Type type = field.type();
            if (step instanceof String name && type.is(Type.Kind.RECORD)) {
                int member = member(type.members(), name, parent + ".", location);
                if (member < 0) {
                    return missing;
                }
                field = type.members().field(member);
            } else if (type.is(step instanceof String ? Type.Kind.MAP : Type.Kind.ARRAY) || type.isDynamic()) {
                field = new Field(
                        step instanceof String name ? name : field.name(), type.isDynamic() ? type : type.element());
            } else {
                String advice = type.is(Type.Kind.ARRAY)
                        ? " Choose an element, as in " + parent + "[0], or explode it first."
                        : "";
                stage.typeError(
                        location,
                        "has no field \"" + path + "\": \"" + parent + "\" is of type " + type + "." + advice);
                return missing;
            }
            steps.add(step instanceof String ? field.name() : step);
        }
        return new FieldRef(
                slot,
                new FieldPath(schema.field(slot).name(), steps),
                field.withDeclared(field.declared() || schema.field(slot).declared()));
    }

    /**
     * Returns a name's position in a schema, or -1 if it is not there. A missing name is reported, unless the schema's fields are unknown.
     */
    private int member(Schema schema, String name, String prefix, Location location) {
        int position = schema.find(name);
        // If the fields are unknown, as for an empty input, any name may be right. A name close to a known field's is
        // still taken for a typo.
        if (position >= 0
                || (schema.extent() == Schema.Extent.UNKNOWN
                        && Suggestions.nearest(name, schema.names()).isEmpty())) {
            return position;
        }
        boolean meantAsText =
                !location.skipped().isEmpty() && stage.scope().problems().text().isSingleQuoted(location);
        String hint = meantAsText
                ? " YAML removes one pair of quotes, so for a text write \"'" + name + "'\"."
                : Suggestions.hint(
                        prefix + name,
                        schema.names().stream().map(known -> prefix + known).toList());
        if (schema.extent() != Schema.Extent.CLOSED) {
            stage.report(
                    Problems.Severity.UNSEEN,
                    location,
                    "uses \"" + prefix + name + "\", which no record that was read has." + hint
                            + " A field that may be absent from them all belongs in the source's `schema`.");
        } else {
            stage.error(location, "has no field \"" + prefix + name + "\"." + hint);
        }
        return -1;
    }
}
