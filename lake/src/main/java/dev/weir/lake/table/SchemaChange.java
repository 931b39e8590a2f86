package dev.weir.lake.table;

import dev.weir.api.event.EventMetadata;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Guessing;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.typed.Stored;
import dev.weir.connectors.write.Digits;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.Origins;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * Works out the columns that a table has once a sink's records are in it. A new field adds a column. A column keeps its type until a value does not
 * fit, and then the run plans again with a wider type if the table's format allows one.
 */
public final class SchemaChange implements Serializable {
    private static final long serialVersionUID = 1;

    private final Schema input;
    private final Schema schema;
    private final Schema widest;
    private final int[] sources;
    private final Schema unscaled;
    private final Digits digits;
    private final Set<String> widened;

    /** What the tasks of an earlier round of the run found out about the column types. */
    private record Learned(Digits digits, Set<String> widened) implements Serializable {}

    /** A task's finding: a value needs a wider type in this column. */
    record TooNarrow(String column) implements Serializable {}

    /** @param present the table's columns, or none if it is new */
    public SchemaChange(Schema present, WriteRequest request) {
        StageContext context = request.context();
        Optional<Learned> learned = context.learned().map(Learned.class::cast);
        this.input = context.input();
        this.widened = learned.map(Learned::widened).orElse(Set.of());
        Set<String> omitted = request.omitted().stream()
                .map(name -> context.field(input, name).path().root())
                .collect(Collectors.toSet());
        List<Field> given = input.fields().stream()
                .filter(field -> !omitted.contains(field.name()))
                .toList();
        int[] slots = present.match(given.stream().map(Field::name).toList());
        List<Field> kept = new ArrayList<>(present.fields());
        List<Field> wide = new ArrayList<>(present.fields());
        List<Integer> from = new ArrayList<>(Collections.nCopies(present.size(), -1));
        for (int i = 0; i < slots.length; i++) {
            Field field = given.get(i);
            if (slots[i] < 0) {
                kept.add(new Field(field.name(), storable(field.name(), field.type(), context)));
                wide.add(kept.get(kept.size() - 1));
                from.add(input.indexOf(field.name()));
            } else {
                Field column = present.field(slots[i]);
                if (column.type().is(Type.Kind.STRING)) {
                    context.wantAsText(field);
                }
                wide.set(
                        slots[i],
                        new Field(column.name(), joined(column.name(), column.type(), field.type(), true, context)));
                kept.set(
                        slots[i],
                        widened.contains(column.name())
                                ? wide.get(slots[i])
                                : new Field(
                                        column.name(),
                                        joined(column.name(), column.type(), field.type(), false, context)));
                from.set(slots[i], input.indexOf(field.name()));
            }
        }
        this.sources = from.stream().mapToInt(Integer::intValue).toArray();
        this.unscaled = new Schema(kept, Schema.Extent.CLOSED);
        this.digits = new Digits(unscaled, Set.of(Type.Kind.DECIMAL), true).with(learned.map(Learned::digits));
        if (learned.isEmpty()) {
            observeSample(context);
        }
        this.schema = digits.choose(unscaled);
        this.widest = digits.choose(new Schema(wide, Schema.Extent.CLOSED));
        if (schema.size() == 0) {
            context.typeError(
                    context.locate("from"),
                    "gets no fields, and a table needs some. Declare a `schema` on the source.");
        }
    }

    /** Guesses the scales of new decimal columns from a sample, which saves a round over the input if the guess holds. */
    private void observeSample(StageContext context) {
        for (int slot = 0; slot < sources.length; slot++) {
            if (unscaled.field(slot).type().equals(Type.DECIMAL)) {
                List<Object> sample = context.sample(FieldRef.at(input, sources[slot]));
                VectorBuilder values = new VectorBuilder(sample.size());
                IntStream.range(0, sample.size()).forEach(row -> values.set(row, sample.get(row)));
                @Nullable Vector[] columns = new Vector[sources.length];
                columns[slot] = values.build();
                boolean unused = digits.observer(unscaled)
                        .test(new Batch(
                                unscaled.shape(), sample.size(), columns, Origins.of(EventMetadata.at(Instant.EPOCH))));
            }
        }
    }

    /** The type of a new column. */
    private static Type storable(String name, Type type, StageContext context) {
        if (type.is(Type.Kind.NULL) || Stored.isJson(type)) {
            if (!context.inputNames().equals(List.of("errors"))) {
                context.warning(
                        context.locate("from"),
                        "gets \"" + name + "\" as " + type
                                + ", so its column will hold text. Cast it to another type if that is not meant.");
            }
            return Type.STRING;
        }
        List<Field> members = type.members().fields().stream()
                .map(member -> new Field(member.name(), storable(name + "." + member.name(), member.type(), context)))
                .toList();
        return new Type(
                type.kind(),
                type.precision(),
                type.scale(),
                members.isEmpty() ? type.members() : new Schema(members, Schema.Extent.CLOSED));
    }

    /** Returns a column's type with the members that the input adds and, if {@code widens} is set, as wide as the input may need. */
    private static Type joined(String name, Type column, Type given, boolean widens, StageContext context) {
        if (column.is(Type.Kind.RECORD) && given.is(Type.Kind.RECORD)) {
            List<Field> members = new ArrayList<>(column.members().fields());
            for (Field member : given.members().fields()) {
                int slot = column.members().find(member.name());
                if (slot < 0) {
                    members.add(new Field(member.name(), storable(name + "." + member.name(), member.type(), context)));
                } else {
                    members.set(
                            slot,
                            new Field(
                                    members.get(slot).name(),
                                    joined(
                                            name + "." + member.name(),
                                            members.get(slot).type(),
                                            member.type(),
                                            widens,
                                            context)));
                }
            }
            return Type.record(new Schema(members, Schema.Extent.CLOSED));
        } else if (column.kind() == given.kind() && column.members().size() > 0) {
            Type element = joined(name, column.element(), given.element(), widens, context);
            return column.is(Type.Kind.ARRAY) ? Type.array(element) : Type.map(element);
        } else if (!widens || !given.isNumber()) {
            return column;
        }
        return switch (column.kind()) {
            case INT -> Type.LONG;
            case FLOAT -> Type.DOUBLE;
            case DECIMAL ->
                Type.decimal(
                        given.is(Type.Kind.DECIMAL) && given.scale() != Type.FREE_SCALE
                                ? Math.min(
                                        Type.MAX_PRECISION,
                                        Math.max(column.precision(), given.wholeDigits() + column.scale()))
                                : Type.MAX_PRECISION,
                        column.scale());
            default -> column;
        };
    }

    /** The table's columns after the write. */
    public Schema schema() {
        return schema;
    }

    public Schema input() {
        return input;
    }

    /** The widest type that a column could get for this input. */
    public Type widest(int column) {
        return widest.field(column).type();
    }

    /** The input's slot that fills a column, or -1. */
    public int sourceOf(int column) {
        return sources[column];
    }

    /** The column that an input's slot fills, or -1. */
    public int columnOf(int slot) {
        return slot < 0 ? -1 : ArrayUtils.indexOf(sources, slot);
    }

    Schema unscaled() {
        return unscaled;
    }

    Digits digits() {
        return digits;
    }

    /** See {@link Guessing#verify}. */
    public Optional<Guessing.Revision> verify(List<Serializable> findings) {
        Set<String> narrow = findings.stream()
                .filter(TooNarrow.class::isInstance)
                .map(finding -> ((TooNarrow) finding).column())
                .collect(Collectors.toCollection(TreeSet::new));
        Optional<Guessing.Revision> scales =
                digits.verify(findings.stream().filter(Digits.class::isInstance).toList());
        if (narrow.isEmpty() && scales.isEmpty()) {
            return Optional.empty();
        }
        String reason = Stream.concat(
                        narrow.stream()
                                .map(name ->
                                        "the column \"" + name + "\" is widened to " + widest(schema.indexOf(name))),
                        scales.stream().map(Guessing.Revision::reason))
                .collect(Collectors.joining(", and "));
        narrow.addAll(widened);
        return Optional.of(new Guessing.Revision(
                new Learned(scales.map(found -> (Digits) found.learned()).orElse(digits), narrow), reason, false));
    }
}
