package dev.weir.api.event;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.RawJson;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A path that was bound to a schema when its stage was planned, so that reading it needs no look-up.
 *
 * @param slot the position of the path's root, or -1 if the schema lacks it, in which case the value is null
 * @param field what the path leads to, under the path's last name
 */
public record FieldRef(int slot, FieldPath path, Field field) implements Serializable {
    /** The top-level field at a position. */
    public static FieldRef at(Schema schema, int slot) {
        return new FieldRef(slot, FieldPath.of(schema.field(slot).name()), schema.field(slot));
    }

    public Type type() {
        return field.type();
    }

    public @Nullable Object get(Event event) {
        return slot < 0 ? null : path.within(event.value(slot));
    }

    /** Returns the value as {@link #get} does, except that a top-level field is left undecoded, as {@link Event#slot} returns it. */
    public @Nullable Object content(Event event) {
        return slot >= 0 && path.isTopLevel() ? event.slot(slot) : get(event);
    }

    public void set(Event event, @Nullable Object value) {
        event.setSlot(slot, path.isTopLevel() ? value : path.replace(event.value(slot), RawJson.resolve(value)));
    }
}
