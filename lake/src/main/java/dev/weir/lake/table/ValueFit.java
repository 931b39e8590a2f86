package dev.weir.lake.table;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.connectors.write.FolderTypes;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Converts a sink's values to the types of a table's columns, where that is possible without changing a value. */
public final class ValueFit {
    private ValueFit() {}

    /** Converts a column to another type. A row whose value does not fit becomes null, and is passed to {@code misfit} with the reason. */
    public static Vector column(
            Vector values,
            Selection rows,
            int size,
            Type from,
            Type to,
            BiConsumer<Integer, BadRecordException> misfit) {
        if (isUnchanged(from, to) || (values instanceof LongVector numbers && fitsAsItIs(numbers, rows, to))) {
            return values;
        }
        VectorBuilder fitted = new VectorBuilder(size);
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.rows()[i];
            try {
                fitted.set(row, value(values.value(row), from, to));
            } catch (BadRecordException e) {
                fitted.setNull(row);
                misfit.accept(row, e);
            }
        }
        return fitted.build();
    }

    private static boolean isUnchanged(Type from, Type to) {
        boolean isNested = from.members().size() > 0 || from.is(Type.Kind.RECORD);
        return isNested ? from.equals(to) : ColumnMapping.holdsAll(to, from);
    }

    private static boolean fitsAsItIs(LongVector numbers, Selection rows, Type type) {
        if (numbers.kind() != LongVector.Kind.NUMBER) {
            return false;
        } else if (type.is(Type.Kind.DECIMAL)) {
            return Stored.fitsAsLongs(numbers, rows, type);
        }
        boolean fits = numbers.scale() == 0 && (type.is(Type.Kind.LONG) || type.is(Type.Kind.INT));
        for (int i = 0; i < rows.count() && fits && type.is(Type.Kind.INT); i++) {
            long value = numbers.values()[rows.rows()[i]];
            fits = value == (int) value;
        }
        return fits;
    }

    /** @throws BadRecordException if the type cannot hold the value as it is */
    static @Nullable Object value(@Nullable Object value, Type from, Type to) {
        if (value instanceof List<?> elements && to.is(Type.Kind.ARRAY)) {
            Type element = from.is(Type.Kind.ARRAY) ? from.element() : Type.ANY;
            return elements.stream()
                    .map(each -> value(each, element, to.element()))
                    .toList();
        } else if (value instanceof Map<?, ?> members && (to.is(Type.Kind.MAP) || to.is(Type.Kind.RECORD))) {
            Map<Object, @Nullable Object> fitted = new LinkedHashMap<>();
            members.forEach((name, member) -> {
                int slot = to.is(Type.Kind.MAP) ? 0 : to.members().find(name.toString());
                if (slot < 0) {
                    throw Casts.misfit(value, to);
                }
                int own = from.is(Type.Kind.MAP) ? 0 : from.members().indexOf(name.toString());
                Field wanted = to.members().field(slot);
                Object key = to.is(Type.Kind.MAP) ? name : wanted.name();
                if (fitted.containsKey(key)) {
                    throw Casts.misfit(value, to);
                }
                fitted.put(
                        key,
                        value(
                                member,
                                own < 0 ? Type.ANY : from.members().field(own).type(),
                                wanted.type()));
            });
            return fitted;
        } else if ((value instanceof Map || value instanceof List) && Stored.isJson(from) && to.is(Type.Kind.STRING)) {
            return JsonWriter.toText(value);
        }
        return FolderTypes.fit(value, to);
    }

    /** Whether a column has rules that its type in Weir does not express, which {@link #check} applies. */
    static boolean hasRules(TableColumn column) {
        return column.required()
                || column.storedType().matches("tinyint|smallint|(var)?char\\([0-9]+\\)")
                || column.members().stream().anyMatch(ValueFit::hasRules);
    }

    /** @throws BadRecordException if the value breaks one of the column's rules, such as being required or having a maximum length */
    static void check(@Nullable Object value, TableColumn column) {
        String type = column.storedType();
        if (value == null && column.required()) {
            throw new BadRecordException("null", "\"" + column.name() + "\" is null, and the table requires a value");
        } else if (value instanceof Map<?, ?> members && column.type().is(Type.Kind.RECORD)) {
            column.members().forEach(member -> check(members.get(member.name()), member));
        } else if (value instanceof Map<?, ?> || value instanceof List<?>) {
            (value instanceof Map<?, ?> map ? map.values() : (List<?>) value)
                    .forEach(element -> check(element, column.members().get(0)));
        } else if ((value instanceof Long whole
                        && ((type.equals("tinyint") && whole != whole.byteValue())
                                || (type.equals("smallint") && whole != whole.shortValue())))
                || (value instanceof Text text
                        && type.endsWith(")")
                        && isLonger(text, Integer.parseInt(type, type.indexOf('(') + 1, type.length() - 1, 10)))) {
            throw new BadRecordException("overflow", Values.describe(value) + " does not fit a " + type);
        }
    }

    private static boolean isLonger(Text text, int characters) {
        return text.length() > characters && text.toString().codePoints().count() > characters;
    }
}
