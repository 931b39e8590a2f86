package dev.weir.api.schema;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The fields of a stage's records, in order. A field's position is its slot in an event. Immutable. */
public final class Schema implements Serializable {
    public static final Schema EMPTY = new Schema(List.of(), Extent.CLOSED);

    /** Stands in for the output of a stage that has a problem, so that the stages after it can still be checked. */
    public static final Schema UNKNOWN = new Schema(List.of(), Extent.UNKNOWN);

    private static final long serialVersionUID = 1;

    /** Whether the records may have fields that the schema does not list. */
    public enum Extent {
        /** The records have only the listed fields. */
        CLOSED,
        /** The records may have other fields, as JSON records do. A source adds the fields that it meets, and the run is planned again. */
        OPEN,
        /** Some input is empty or has a problem, so a name that is not listed may still be right. */
        UNKNOWN
    }

    private final List<Field> fields;
    private final Extent extent;
    private transient @Nullable Shape shape;

    /**
     * The schema whose shape this one shares, so that events need no reshaping between the two. It is null if this schema has its own
     * shape.
     */
    private final @Nullable Schema original;

    public Schema(List<Field> fields, Extent extent) {
        this(fields, extent, null);
    }

    private Schema(List<Field> fields, Extent extent, @Nullable Schema original) {
        this.original = original;
        this.fields = List.copyOf(fields);
        this.extent = extent;
    }

    public static Schema of(Field... fields) {
        return new Schema(List.of(fields), Extent.CLOSED);
    }

    /** The fields of a {@code schema} property. */
    public static Schema of(Map<String, Type> types) {
        return new Schema(
                types.entrySet().stream()
                        .map(each -> new Field(each.getKey(), each.getValue()))
                        .toList(),
                Extent.CLOSED);
    }

    public List<Field> fields() {
        return fields;
    }

    public Field field(int position) {
        return fields.get(position);
    }

    public List<String> names() {
        return shape().names();
    }

    public int size() {
        return fields.size();
    }

    public Extent extent() {
        return extent;
    }

    /** The shape that this schema's events share. */
    public Shape shape() {
        Shape known = shape;
        if (known == null) {
            known = original != null
                    ? original.shape()
                    : new Shape(fields.stream().map(Field::name).toList());
            shape = known;
        }
        return known;
    }

    /** The position of the field with exactly this name, or -1. */
    public int indexOf(String name) {
        return shape().indexOf(name);
    }

    /**
     * Returns the position of the field with exactly this name, or else of the only field whose name differs just in letter case, or else
     * -1.
     */
    public int find(String name) {
        return shape().find(name);
    }

    /**
     * Returns the position of each name, or -1. Names match as in {@link #find}, but no two names get the same field, and an exact match
     * wins.
     */
    public int[] match(List<String> names) {
        int[] positions = names.stream().mapToInt(this::indexOf).toArray();
        BitSet taken = new BitSet();
        IntStream.of(positions).filter(position -> position >= 0).forEach(taken::set);
        for (int i = 0; i < positions.length; i++) {
            int near = positions[i] < 0 ? find(names.get(i)) : -1;
            if (near >= 0 && !taken.get(near)) {
                positions[i] = near;
                taken.set(near);
            }
        }
        return positions;
    }

    /** Returns a schema in which the given field replaces the field of the same name, or is added at the end if there is none. */
    public Schema with(Field field) {
        List<Field> changed = new ArrayList<>(fields);
        int position = indexOf(field.name());
        if (position < 0) {
            changed.add(field);
        } else {
            changed.set(position, field);
        }
        return new Schema(changed, extent);
    }

    /** This schema with the fields of these names marked as {@link Field#declared}. It keeps its shape. */
    public Schema declaring(List<String> names) {
        List<Field> marked = new ArrayList<>(fields);
        IntStream.of(match(names))
                .filter(position -> position >= 0)
                .forEach(position -> marked.set(position, fields.get(position).withDeclared(true)));
        return new Schema(marked, extent, this);
    }

    /** This schema without the field of that name, if it has one. */
    public Schema without(String name) {
        return new Schema(
                fields.stream().filter(field -> !field.name().equals(name)).toList(), extent);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Schema schema && fields.equals(schema.fields) && extent == schema.extent;
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return fields.stream()
                .map(field -> spelled(field.name()) + ": " + field.type())
                .collect(Collectors.joining(", "));
    }

    /** Returns a field's name, in quotes if {@link Type#parse} would otherwise misread it. */
    private static String spelled(String name) {
        return name.matches("(?s)[^:<>,\"]+") && name.equals(name.strip())
                ? name
                : "\"" + name.replace("\"", "\"\"") + "\"";
    }
}
