package dev.weir.transforms.record;

import dev.weir.api.UserException;
import dev.weir.api.event.FieldPath;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import java.util.ArrayList;
import java.util.List;

/** Changes a schema at a path, as {@link FieldPath} changes a value. */
final class Schemas {
    private Schemas() {}

    /** Resolves the name of a field to be written to a path. Parts that name existing fields take those fields' spelling. */
    static FieldPath target(Schema schema, String name) {
        FieldPath path = StageContext.path(schema, name);
        int slot = schema.find(path.root());
        Type type = slot < 0 ? Type.NULL : schema.field(slot).type();
        List<Object> steps = new ArrayList<>();
        for (Object step : path.steps()) {
            int member = type.is(Type.Kind.RECORD) ? type.members().find(step.toString()) : -1;
            steps.add(member < 0 ? step : type.members().field(member).name());
            type = member >= 0
                    ? type.members().field(member).type()
                    : type.is(Type.Kind.ARRAY) ? type.element() : Type.ANY;
        }
        return new FieldPath(slot < 0 ? path.root() : schema.field(slot).name(), steps);
    }

    /**
     * Returns the schema with the field set at the path. If the path leads through a value that cannot hold it, it reports a type error and
     * returns the schema unchanged.
     */
    static Schema put(Schema schema, FieldPath path, Field field, StageContext context, Location location) {
        try {
            return put(schema, path.root(), path.steps(), field);
        } catch (UserException e) {
            context.typeError(location, "cannot set " + path + ": " + e.reason());
            return schema;
        }
    }

    private static Schema put(Schema schema, String name, List<Object> steps, Field field) {
        int slot = schema.indexOf(name);
        return schema.with(
                steps.isEmpty()
                        ? field.named(name)
                        : new Field(
                                name,
                                put(slot < 0 ? Type.NULL : schema.field(slot).type(), steps, field)));
    }

    private static Type put(Type parent, List<Object> steps, Field field) {
        if (steps.isEmpty() || parent.is(Type.Kind.ANY)) {
            return steps.isEmpty() ? field.type() : parent;
        }
        List<Object> rest = steps.subList(1, steps.size());
        boolean named = steps.get(0) instanceof String;
        if (named && (parent.is(Type.Kind.RECORD) || parent.is(Type.Kind.NULL))) {
            return Type.record(put(parent.members(), steps.get(0).toString(), rest, field));
        } else if (parent.is(named ? Type.Kind.MAP : Type.Kind.ARRAY)) {
            Type changed = put(parent.element(), rest, field);
            Type element = parent.element()
                    .common(changed)
                    .filter(common -> common.kind() == changed.kind() || common.isExact())
                    .orElse(Type.ANY);
            return named ? Type.map(element) : Type.array(element);
        }
        throw new UserException("it would lie inside a value of type " + parent + ".");
    }

    /** The schema without the field at the path. Arrays and maps keep their type. */
    static Schema remove(Schema schema, FieldPath path) {
        int slot = schema.indexOf(path.root());
        if (path.isTopLevel() || slot < 0) {
            return schema.without(path.root());
        }
        Type type = schema.field(slot).type();
        if (!type.is(Type.Kind.RECORD)) {
            return schema;
        }
        FieldPath inner = new FieldPath(
                path.steps().get(0).toString(),
                path.steps().subList(1, path.steps().size()));
        return schema.with(new Field(path.root(), Type.record(remove(type.members(), inner))));
    }

    /** Whether the schema is known to have something at the path. */
    static boolean has(Schema schema, FieldPath path) {
        int slot = schema.indexOf(path.root());
        if (slot < 0 || path.isTopLevel()) {
            return slot >= 0;
        }
        Type type = schema.field(slot).type();
        return !type.is(Type.Kind.RECORD)
                ? !type.is(Type.Kind.NULL)
                : has(
                        type.members(),
                        new FieldPath(
                                path.steps().get(0).toString(),
                                path.steps().subList(1, path.steps().size())));
    }
}
