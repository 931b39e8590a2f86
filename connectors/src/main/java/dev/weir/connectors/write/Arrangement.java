package dev.weir.connectors.write;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.Values;
import java.io.Serializable;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a sink's fields in the order of its files, with the partition fields last, and enforces the sink's {@code schema}.
 *
 * @param sources the input slot of each field, or an empty array if the fields are in order already
 * @param checked the slots whose values are converted to their declared type
 * @param declared each slot's type according to the sink's {@code schema}, or else its input
 * @param fitted the slots whose values are converted to the type that the folder's files have
 */
public record Arrangement(
        Schema schema, int partitionFields, int[] sources, int[] checked, List<Type> declared, int[] fitted)
        implements Serializable {
    public static Arrangement of(Map<String, Type> declared, List<Name> partitionBy, StageContext context) {
        Schema input = context.input();
        Schema all = declared.isEmpty() ? input : Schema.of(declared);
        if (!declared.isEmpty()) {
            reportDrift(all, context);
        }
        List<Field> keys = new ArrayList<>();
        for (Name name : partitionBy) {
            FieldRef key = context.field(input, name);
            Field field = all.indexOf(key.path().root()) < 0
                    ? key.field()
                    : all.field(all.indexOf(key.path().root()));
            if (!key.path().isTopLevel()
                    || field.type().members().size() > 0
                    || field.type().is(Type.Kind.BYTES)
                    || keys.contains(field)) {
                context.error(
                        name.location(),
                        "can partition by each top-level field once, if it is not nested or of bytes.");
            } else if (field.name().matches("(?s)|[._].*")) {
                context.error(
                        name.location(),
                        "cannot partition by \"" + field.name()
                                + "\": Hive and other readers would take its folders for hidden. Rename it.");
            } else {
                keys.add(field);
            }
        }
        List<Field> fields = Stream.concat(all.fields().stream().filter(field -> !keys.contains(field)), keys.stream())
                .toList();
        if (!keys.isEmpty() && keys.size() == fields.size() && input.extent() != Schema.Extent.UNKNOWN) {
            context.typeError(
                    context.locate("partition-by"), "partitions by every field, which leaves none for the files.");
        }
        Schema schema = new Schema(fields, Schema.Extent.CLOSED);
        int[] sources =
                fields.stream().mapToInt(field -> input.indexOf(field.name())).toArray();
        return new Arrangement(
                schema,
                keys.size(),
                schema.names().equals(input.names()) ? new int[0] : sources,
                IntStream.range(0, sources.length)
                        .filter(slot -> sources[slot] >= 0
                                && !input.field(sources[slot])
                                        .type()
                                        .equals(fields.get(slot).type()))
                        .toArray(),
                fields.stream().map(Field::type).toList(),
                new int[0]);
    }

    /** Returns this arrangement adapted to a folder whose existing files have the columns {@code present}. */
    public Arrangement joining(Schema present, FolderTypes rules) {
        Schema given = stored();
        List<Field> fields = new ArrayList<>(rules.conform(present, given, true).fields());
        fields.addAll(schema.fields().subList(given.size(), schema.size()));
        Schema joined = new Schema(fields, Schema.Extent.CLOSED);
        int[] slots = joined.match(schema.names());
        int[] newSources = new int[fields.size()];
        Arrays.fill(newSources, -1);
        List<Type> types = new ArrayList<>(fields.stream().map(Field::type).toList());
        for (int slot = 0; slot < slots.length; slot++) {
            newSources[slots[slot]] = sources.length == 0 ? slot : sources[slot];
            types.set(slots[slot], declared.get(slot));
        }
        return new Arrangement(
                joined,
                partitionFields,
                joined.names().equals(schema.names()) ? sources : newSources,
                IntStream.of(checked).map(slot -> slots[slot]).toArray(),
                types,
                IntStream.range(0, fields.size())
                        .filter(slot -> !types.get(slot).equals(fields.get(slot).type()))
                        .toArray());
    }

    private static void reportDrift(Schema declared, StageContext context) {
        drift("", context.input(), declared).forEach(drift -> context.typeError(context.locate("schema"), drift));
    }

    private static List<String> drift(String prefix, Schema actual, Schema declared) {
        List<String> found = new ArrayList<>();
        for (Field field : actual.fields()) {
            int slot = declared.indexOf(field.name());
            if (slot < 0) {
                found.add("gets the field \"" + prefix + field.name() + "\", which its `schema` lacks.");
            } else {
                found.addAll(drift(
                        prefix + field.name(),
                        field.type(),
                        declared.field(slot).type()));
            }
        }
        declared.names().stream()
                .filter(name ->
                        prefix.isEmpty() && actual.indexOf(name) < 0 && actual.extent() != Schema.Extent.UNKNOWN)
                .forEach(name -> found.add("has \"" + name + "\" in its `schema`, and gets no such field."));
        return found;
    }

    /**
     * Lists the conflicts between a field's type and its declared type. A type that may fit is no conflict: its values are checked when
     * written.
     */
    private static List<String> drift(String name, Type actual, Type declared) {
        if (actual.kind() == declared.kind()) {
            return declared.is(Type.Kind.RECORD) || declared.members().size() == 0
                    ? drift(name + ".", actual.members(), declared.members())
                    : drift(name + "[]", actual.element(), declared.element());
        }
        return actual.isDynamic() || fits(actual, declared)
                ? List.of()
                : List.of("gets \"" + name + "\" as " + actual + ", and its `schema` has " + declared
                        + ". Cast it, or change the schema.");
    }

    private static boolean fits(Type actual, Type declared) {
        return actual.kind() == declared.kind()
                || declared.is(Type.Kind.ANY)
                || (actual.isNumber() && declared.isNumber() && (actual.isExact() || declared.is(Type.Kind.DOUBLE)))
                || Stream.of(actual, declared).allMatch(type -> type.is(Type.Kind.MAP) || type.is(Type.Kind.RECORD));
    }

    /** The fields that a file holds. */
    public Schema stored() {
        return new Schema(schema.fields().subList(0, schema.size() - partitionFields), Schema.Extent.CLOSED);
    }

    public List<String> partitionNames() {
        return schema.names().subList(schema.size() - partitionFields, schema.size());
    }

    /**
     * Returns the batch with its columns arranged and converted. A row gets an error if a value does not fit its declared type, or its type
     * in the folder's files.
     */
    Batch apply(Batch batch, RowErrors errors) {
        Batch arranged = sources.length == 0 ? batch : batch.project(schema.shape(), sources);
        if (checked.length == 0 && fitted.length == 0) {
            return arranged;
        }
        @Nullable Vector[] columns = arranged.columns(schema.size());
        arranged = arranged.with(schema.shape(), columns);
        for (int slot : checked) {
            Type type = declared.get(slot);
            columns[slot] =
                    convert(arranged, slot, value -> declare(value, type), ", as its `schema` demands.", errors);
        }
        for (int slot : fitted) {
            Type type = schema.field(slot).type();
            columns[slot] = convert(
                    arranged,
                    slot,
                    value -> requireNonNull(FolderTypes.fit(value, type)),
                    ", which is its type in the folder's files. Cast it, or write the folder anew with a `schema` that holds the old values and the new.",
                    errors);
        }
        return arranged;
    }

    private static Object declare(Object value, Type type) {
        if (!fits(Values.typeOf(value), type)) {
            throw Casts.misfit(value, type);
        }
        return requireNonNull(Casts.EXACT.cast(value, type, ZoneOffset.UTC));
    }

    private Vector convert(Batch batch, int slot, UnaryOperator<Object> conversion, String advice, RowErrors errors) {
        Vector column = batch.column(slot);
        VectorBuilder converted = new VectorBuilder(batch.size());
        Selection rows = errors.survivors(batch.selection());
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            Object value = column.value(row);
            try {
                converted.set(row, value == null ? column.content(row) : conversion.apply(value));
            } catch (BadRecordException e) {
                errors.add(
                        row,
                        new UserException(e.inField(schema.field(slot).name()).reason() + advice, e));
            }
        }
        return converted.build();
    }
}
