package dev.weir.api.event;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.api.schema.Shape;
import dev.weir.api.value.Conversions;
import dev.weir.api.value.RawJson;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One record: values in slots, under a {@link Shape} that it shares with the other events of its stage.
 *
 * <p>{@link #get}, {@link #put} and {@link #delete} take a path, such as {@code user.address.city} or {@code items[0]},
 * and look it up on each call. A stage that cares for speed binds a {@link FieldRef} when it is planned.
 */
public final class Event {
    private static final int SPARE_SLOTS = 8;

    private Shape shape;
    private @Nullable Object[] slots;
    private EventMetadata metadata;

    /**
     * Creates an event that uses the array without copying it. The array has an entry for each slot of the shape, as {@link #slot}
     * describes.
     */
    public Event(Shape shape, @Nullable Object[] slots, EventMetadata metadata) {
        this.shape = shape;
        this.slots = slots;
        this.metadata = metadata;
    }

    /** An event with no fields yet. */
    public Event(EventMetadata metadata) {
        this(Shape.EMPTY, new Object[0], metadata);
    }

    /**
     * The value at a path, or null where there is none.
     *
     * @throws BadRecordException if the value cannot be given as that class without changing it
     */
    public <T> @Nullable T get(String key, Class<T> type) {
        FieldPath path = path(key);
        int slot = shape.find(path.root());
        return slot < 0 ? null : Conversions.INSTANCE.toJava(path.within(value(slot)), type);
    }

    /** Sets the value at a path, and creates any missing parent records. A new field must be listed in the stage's output schema. */
    public void put(String key, @Nullable Object value) {
        FieldPath path = path(key);
        int slot = shape.find(path.root());
        Object changed = path.replace(slot < 0 ? null : value(slot), Conversions.INSTANCE.fromJava(value));
        if (slot < 0) {
            slot = shape.size();
            reshape(shape.with(path.root()));
        }
        slots[slot] = changed;
    }

    /** Removes the value at a path, if there is one. */
    public void delete(String key) {
        FieldPath path = path(key);
        int slot = shape.find(path.root());
        if (slot >= 0) {
            slots[slot] = path.removeFrom(slots[slot]);
        }
    }

    private FieldPath path(String key) {
        return shape.indexOf(key) >= 0 ? FieldPath.of(key) : FieldPath.parse(key);
    }

    /** Builds a tree of the event, as a JSON sink would write it. */
    public JsonNode toJsonNode() {
        return Conversions.INSTANCE.toJsonNode(toMap());
    }

    /** The fields that are present, in order. */
    public Map<String, @Nullable Object> toMap() {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int slot = 0; slot < shape.size(); slot++) {
            if (!RawJson.isAbsent(slots[slot])) {
                fields.put(shape.names().get(slot), value(slot));
            }
        }
        return fields;
    }

    public EventMetadata getMetadata() {
        return metadata;
    }

    public void setMetadata(EventMetadata metadata) {
        this.metadata = metadata;
    }

    public Shape shape() {
        return shape;
    }

    /** The value in a slot, of the class that {@link dev.weir.api.schema.Type.Kind} gives. */
    public @Nullable Object value(int slot) {
        return RawJson.resolve(slots[slot]);
    }

    /**
     * A slot's content, for a stage that only passes it on: a value, or a {@link RawJson} that stands for one. It is
     * null, whatever the input held, if no later stage needs the field.
     */
    public @Nullable Object slot(int slot) {
        return slots[slot];
    }

    public void setSlot(int slot, @Nullable Object content) {
        slots[slot] = content;
    }

    /**
     * Changes this event's shape. Slots at positions that both shapes have keep their contents, and new slots are null. The array grows by
     * a few spare slots, since a stage that adds a field is often followed by others that do.
     */
    public void reshape(Shape other) {
        if (other == shape) {
            return;
        } else if (other.size() > slots.length) {
            slots = Arrays.copyOf(slots, other.size() + SPARE_SLOTS);
        } else if (other.size() < shape.size()) {
            Arrays.fill(slots, other.size(), shape.size(), null);
        }
        shape = other;
    }

    /** Returns a copy that can be changed without affecting this event. */
    public Event copy() {
        return copyAs(shape);
    }

    /** Returns a copy with another shape, which must have at least as many slots. Each slot keeps its content, and added slots are null. */
    public Event copyAs(Shape other) {
        return new Event(other, Arrays.copyOf(slots, other.size()), metadata);
    }

    /** Returns a new event of another shape. Its slot {@code i} is this event's slot {@code sources[i]}, or is absent if that is -1. */
    public Event project(Shape other, int[] sources) {
        @Nullable Object[] projected = new Object[sources.length];
        for (int slot = 0; slot < sources.length; slot++) {
            projected[slot] = sources[slot] < 0 ? RawJson.ABSENT : slots[sources[slot]];
        }
        return new Event(other, projected, metadata);
    }

    @Override
    public String toString() {
        return Conversions.INSTANCE.toJson(toMap()).toString();
    }
}
