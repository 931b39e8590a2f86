package dev.weir.connectors.write;

import static java.util.Objects.requireNonNull;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.Numbers;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules that give appended records the columns and types of a folder's existing files, without changing any value. */
public enum FolderTypes {
    /** For formats whose files list their columns. A column that the records lack is written as null, and new columns come last. */
    COLUMNS,

    /** For JSON, where records name their own fields and all numbers, and all strings, are of one kind. */
    JSON;

    /** Returns the fields to write, given those of the existing files ({@code present}) and those of the new records ({@code given}). */
    Schema conform(Schema present, Schema given, boolean isTopLevel) {
        int[] slots = isTopLevel
                ? present.match(given.names())
                : given.names().stream().mapToInt(present::indexOf).toArray();
        List<Field> fields = new ArrayList<>(this == COLUMNS ? present.fields() : List.of());
        for (int slot = 0; slot < slots.length; slot++) {
            Field field = given.field(slot);
            if (slots[slot] < 0) {
                fields.add(field);
                continue;
            }
            Field old = present.field(slots[slot]);
            Field conformed = new Field(old.name(), conform(old.type(), field.type()));
            if (this == COLUMNS) {
                fields.set(slots[slot], conformed);
            } else {
                fields.add(conformed);
            }
        }
        return new Schema(fields, isTopLevel ? Schema.Extent.CLOSED : given.extent());
    }

    private Type conform(Type present, Type given) {
        if (present.is(Type.Kind.NULL)) {
            return given;
        } else if (present.is(Type.Kind.RECORD) && given.is(Type.Kind.RECORD)) {
            return Type.record(conform(present.members(), given.members(), false));
        } else if (present.kind() == given.kind() && present.members().size() > 0) {
            Type element = conform(present.element(), given.element());
            return present.is(Type.Kind.ARRAY) ? Type.array(element) : Type.map(element);
        } else if (this == COLUMNS) {
            return present;
        }
        boolean agrees =
                present.isDynamic() || given.isDynamic() || inJson(present).equals(inJson(given));
        return agrees ? given : present.isNumber() ? Type.DECIMAL : present;
    }

    private static Type.Kind inJson(Type type) {
        return switch (type.kind()) {
            case INT, LONG, DECIMAL, FLOAT, DOUBLE -> Type.Kind.DECIMAL;
            case MAP, RECORD -> Type.Kind.RECORD;
            case BOOLEAN, ARRAY -> type.kind();
            default -> Type.Kind.STRING;
        };
    }

    /** @throws BadRecordException if the type cannot hold the value as it is, as a long cannot hold the text 01067 */
    public static @Nullable Object fit(@Nullable Object value, Type type) {
        if (value == null || type.is(Type.Kind.ANY)) {
            return value;
        } else if (value instanceof List<?> elements && type.is(Type.Kind.ARRAY)) {
            List<@Nullable Object> fitted = new ArrayList<>(elements.size());
            elements.forEach(element -> fitted.add(fit(element, type.element())));
            return fitted;
        } else if (value instanceof Map<?, ?> members && (type.is(Type.Kind.MAP) || type.is(Type.Kind.RECORD))) {
            Map<Object, @Nullable Object> fitted = new LinkedHashMap<>();
            members.forEach((name, member) -> {
                int slot = type.is(Type.Kind.MAP) ? 0 : type.members().indexOf(name.toString());
                if (slot < 0) {
                    throw Casts.misfit(value, type);
                }
                fitted.put(name, fit(member, type.members().field(slot).type()));
            });
            return fitted;
        }
        return fitScalar(value instanceof BigDecimal decimal ? Digits.cutQuotient(decimal, type) : value, type);
    }

    private static Object fitScalar(Object value, Type type) {
        Type own = Values.typeOf(value);
        if (own.members().size() > 0
                || own.is(Type.Kind.RECORD)
                || type.members().size() > 0
                || type.is(Type.Kind.NULL)
                || (own.kind() != type.kind() && Stream.of(own, type).anyMatch(each -> each.is(Type.Kind.BYTES)))
                || (own.isMoment()
                        && type.isMoment()
                        && own.is(Type.Kind.TIMESTAMPTZ) != type.is(Type.Kind.TIMESTAMPTZ))) {
            throw Casts.misfit(value, type);
        }
        Object fitted = requireNonNull(Casts.EXACT.cast(value, type, ZoneOffset.UTC));
        boolean isSame = (value instanceof Text || fitted instanceof Boolean)
                ? TextWriter.toText(fitted).equals(TextWriter.toText(value))
                : !(fitted instanceof Number number)
                        || !Numbers.isFinite(number)
                        || Numbers.toDecimal(number).compareTo(Numbers.toDecimal((Number) value)) == 0;
        if (!isSame) {
            throw Casts.misfit(value, type);
        }
        return fitted;
    }
}
