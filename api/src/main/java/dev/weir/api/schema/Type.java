package dev.weir.api.schema;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The type of a field or an expression. Any value may be null, and {@link Kind} gives the Java class of the values that are not.
 *
 * @param precision a decimal's total number of digits; 0 for other kinds
 * @param scale a decimal's digits after the point, or {@link #FREE_SCALE}; 0 for other kinds
 * @param members an array's or a map's one element, or a record's fields; otherwise empty
 */
public record Type(Kind kind, int precision, int scale, Schema members) implements Serializable {
    public static final int MAX_PRECISION = 38;

    /** The scale of a plain {@code decimal}, each of whose values keeps the digits that it came with. */
    public static final int FREE_SCALE = -1;

    public static final Type NULL = of(Kind.NULL);
    public static final Type BOOLEAN = of(Kind.BOOLEAN);
    public static final Type INT = of(Kind.INT);
    public static final Type LONG = of(Kind.LONG);
    public static final Type DECIMAL = decimal(MAX_PRECISION, FREE_SCALE);
    public static final Type FLOAT = of(Kind.FLOAT);
    public static final Type DOUBLE = of(Kind.DOUBLE);
    public static final Type STRING = of(Kind.STRING);
    public static final Type BYTES = of(Kind.BYTES);
    public static final Type DATE = of(Kind.DATE);
    public static final Type TIME = of(Kind.TIME);
    public static final Type TIMESTAMP = of(Kind.TIMESTAMP);
    public static final Type TIMESTAMPTZ = of(Kind.TIMESTAMPTZ);
    public static final Type ANY = of(Kind.ANY);

    /** The families of types, each with the class that holds its values. Nested values are never changed in place. */
    public enum Kind {
        /** The type whose only value is null. It is accepted wherever another type is. */
        NULL,
        /** {@link Boolean}. */
        BOOLEAN,
        /** {@link Long}, within 32 bits. */
        INT,
        /** {@link Long}. */
        LONG,
        /** {@link java.math.BigDecimal}; a whole number may be a {@link Long}. */
        DECIMAL,
        /** {@link Float}. */
        FLOAT,
        /** {@link Double}. */
        DOUBLE,
        /** {@link dev.weir.api.value.Text}. */
        STRING,
        /** {@code byte[]}. */
        BYTES,
        /** {@link java.time.LocalDate}. */
        DATE,
        /** {@link java.time.LocalDateTime}. */
        TIMESTAMP,
        /** {@link java.time.Instant}. */
        TIMESTAMPTZ,
        /** {@link java.time.LocalTime}. */
        TIME,
        /** {@link List}. */
        ARRAY,
        /** {@link java.util.Map} with {@link String} keys. */
        MAP,
        /** {@link java.util.Map} with {@link String} keys. */
        RECORD,
        /** Each value may be of any of the other kinds. */
        ANY
    }

    private static Type of(Kind kind) {
        return new Type(kind, 0, 0, Schema.EMPTY);
    }

    public static Type decimal(int precision, int scale) {
        return new Type(Kind.DECIMAL, precision, scale, Schema.EMPTY);
    }

    public static Type array(Type element) {
        return new Type(Kind.ARRAY, 0, 0, Schema.of(new Field("element", element)));
    }

    public static Type map(Type element) {
        return new Type(Kind.MAP, 0, 0, Schema.of(new Field("element", element)));
    }

    public static Type record(Schema fields) {
        return new Type(Kind.RECORD, 0, 0, fields);
    }

    /**
     * Reads a type as a pipeline file spells it.
     *
     * @throws dev.weir.api.UserException if the text is no type
     */
    public static Type parse(String text) {
        return TypeParser.parse(text);
    }

    /** The type of an array's or a map's elements. */
    public Type element() {
        return members.field(0).type();
    }

    public boolean is(Kind other) {
        return kind == other;
    }

    public boolean isExact() {
        return kind == Kind.INT || kind == Kind.LONG || kind == Kind.DECIMAL;
    }

    public boolean isNumber() {
        return isExact() || kind == Kind.FLOAT || kind == Kind.DOUBLE;
    }

    /** Whether this is a date or a timestamp of either sort, all of which compare with each other. */
    public boolean isMoment() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
    }

    /** Returns whether this type is {@code any} or {@code null}, for which an operation can be checked only at run time, value by value. */
    public boolean isDynamic() {
        return kind == Kind.ANY || kind == Kind.NULL;
    }

    /** The most digits that an exact number has before its point. */
    public int wholeDigits() {
        return switch (kind) {
            case INT -> 10;
            case LONG -> 19;
            default -> precision - Math.max(scale, 0);
        };
    }

    /** The narrowest exact type for so many digits before and after the point. */
    public static Type exact(int wholeDigits, int scale) {
        if (scale == 0) {
            return wholeDigits <= 18 ? LONG : decimal(Math.min(wholeDigits, MAX_PRECISION), 0);
        }
        return scale < 0 || wholeDigits + scale > MAX_PRECISION ? DECIMAL : decimal(wholeDigits + scale, scale);
    }

    /** The narrowest type that holds the values of both, if there is one. */
    public Optional<Type> common(Type other) {
        if (equals(other) || other.is(Kind.NULL) || is(Kind.ANY)) {
            return Optional.of(this);
        } else if (is(Kind.NULL) || other.is(Kind.ANY)) {
            return Optional.of(other);
        } else if (isNumber() && other.isNumber()) {
            return Optional.of(commonNumber(other));
        } else if (isMoment() && other.isMoment()) {
            return Optional.of(kind.compareTo(other.kind) > 0 ? this : other);
        } else if (kind != other.kind) {
            boolean objects = (is(Kind.MAP) && other.is(Kind.RECORD)) || (is(Kind.RECORD) && other.is(Kind.MAP));
            return objects ? Optional.of(map(ANY)) : Optional.empty();
        }
        Map<String, Field> merged = new LinkedHashMap<>();
        Stream.concat(members.fields().stream(), other.members.fields().stream())
                .forEach(field -> merged.merge(
                        field.name(),
                        field,
                        (a, b) -> new Field(a.name(), a.type().common(b.type()).orElse(ANY))));
        return Optional.of(new Type(kind, 0, 0, new Schema(List.copyOf(merged.values()), members.extent())));
    }

    private Type commonNumber(Type other) {
        if (!isExact() || !other.isExact()) {
            return DOUBLE;
        } else if (!is(Kind.DECIMAL) && !other.is(Kind.DECIMAL)) {
            return LONG;
        } else if (scale != other.scale) {
            return DECIMAL;
        }
        return exact(Math.max(wholeDigits(), other.wholeDigits()), scale);
    }

    @Override
    public String toString() {
        String name = kind.name().toLowerCase(Locale.ROOT);
        return switch (kind) {
            case DECIMAL -> scale == FREE_SCALE ? name : name + "(" + precision + "," + scale + ")";
            case ARRAY, MAP -> name + "<" + element() + ">";
            case RECORD -> name + "<" + members + ">";
            default -> name;
        };
    }
}
