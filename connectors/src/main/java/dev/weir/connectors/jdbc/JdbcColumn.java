package dev.weir.connectors.jdbc;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.Numbers;
import dev.weir.values.convert.Values;
import java.io.Serializable;
import java.math.BigDecimal;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table or a result.
 *
 * @param typeName the database's own name for its type, in lower case
 * @param fractionDigits how many digits after the point it keeps, of a decimal or of a second
 * @param length the most characters of a text that it keeps, or 0 if that is not known
 */
record JdbcColumn(String name, Type type, String typeName, int fractionDigits, int length) implements Serializable {
    /** The {@link #fractionDigits} of a column that keeps them all. */
    static final int ALL_DIGITS = Integer.MAX_VALUE;

    static final int MICROS = 6;
    static final int NANOS = 9;

    /** What a driver says about a column, before a dialect has corrected it. */
    record Metadata(String name, String typeName, int code, int precision, int scale) {
        static Metadata of(ResultSetMetaData about, int position) throws SQLException {
            return new Metadata(
                    about.getColumnLabel(position),
                    String.valueOf(about.getColumnTypeName(position)).toLowerCase(Locale.ROOT),
                    about.getColumnType(position),
                    about.getPrecision(position),
                    about.getScale(position));
        }

        /** The type that the JDBC specification gives to the driver's code. */
        Type standardType() {
            return switch (code) {
                case Types.BOOLEAN, Types.BIT -> precision <= 1 ? Type.BOOLEAN : Type.STRING;
                case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> Type.INT;
                case Types.BIGINT -> Type.LONG;
                case Types.REAL -> Type.FLOAT;
                case Types.FLOAT, Types.DOUBLE -> Type.DOUBLE;
                case Types.NUMERIC, Types.DECIMAL -> decimalType();
                case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Type.BYTES;
                case Types.DATE -> Type.DATE;
                case Types.TIME -> Type.TIME;
                case Types.TIMESTAMP -> Type.TIMESTAMP;
                case Types.TIMESTAMP_WITH_TIMEZONE -> Type.TIMESTAMPTZ;
                default -> Type.STRING;
            };
        }

        Type decimalType() {
            return precision == 0 ? Type.DECIMAL : Stored.decimalType(precision, scale);
        }

        JdbcColumn as(Type type) {
            return new JdbcColumn(
                    name, type, typeName, type.is(Type.Kind.DECIMAL) && precision == 0 ? ALL_DIGITS : scale, 0);
        }
    }

    /** Describes a column that is yet to be created. It keeps microseconds, and as many digits of a decimal as its type has. */
    static JdbcColumn planned(Field field, Type type, String typeName) {
        return new JdbcColumn(field.name(), type, typeName, type.is(Type.Kind.DECIMAL) ? ALL_DIGITS : MICROS, 0);
    }

    static Schema schema(List<JdbcColumn> columns) {
        Map<String, Type> types = new LinkedHashMap<>();
        for (JdbcColumn column : columns) {
            if (types.put(column.name, column.type) != null) {
                throw new UserException(
                        "gets two columns called \"" + column.name + "\". Give one another name with `as`.");
            }
        }
        return Schema.of(types);
    }

    JdbcColumn withType(Type other) {
        return new JdbcColumn(name, other, typeName, fractionDigits, length);
    }

    JdbcColumn withTypeName(String other) {
        return new JdbcColumn(name, type, other, fractionDigits, length);
    }

    JdbcColumn withFractionDigits(int digits) {
        return new JdbcColumn(name, type, typeName, digits, length);
    }

    JdbcColumn withLength(int characters) {
        return new JdbcColumn(name, type, typeName, fractionDigits, characters);
    }

    /** Whether it holds JSON or, in PostgreSQL, an array of JSON. */
    boolean isJson() {
        return switch (typeName) {
            case "json", "jsonb", "_json", "_jsonb" -> true;
            default -> false;
        };
    }

    /**
     * Converts a value to the column's type.
     *
     * @throws BadRecordException if the column would round it or cut it
     */
    @Nullable
    Object fit(@Nullable Object given, ZoneId zone) {
        Object value = Casts.EXACT.cast(given, type, zone);
        // A cast to a floating-point type gives the nearest value, which for a long id is another id.
        if (given instanceof Long whole
                && value != null
                && Numbers.isFloating(value)
                && new BigDecimal(((Number) value).doubleValue()).compareTo(BigDecimal.valueOf(whole)) != 0) {
            throw wouldChange(whole);
        }
        requireRoom(value);
        return value;
    }

    private void requireRoom(@Nullable Object value) {
        if (value instanceof List<?> elements && type.is(Type.Kind.ARRAY)) {
            elements.forEach(this::requireRoom);
        } else if (value instanceof TemporalAccessor moment
                && fractionDigits < NANOS
                && moment.isSupported(ChronoField.NANO_OF_SECOND)
                && moment.get(ChronoField.NANO_OF_SECOND) % Numbers.powerOfTen(NANOS - Math.max(0, fractionDigits))
                        != 0) {
            throw new BadRecordException(
                    "cast",
                    Values.describe(value) + " has more than the " + fractionDigits
                            + " digits of a second that the column keeps");
        } else if (value instanceof Text text
                && length > 0
                && text.length() > length
                && text.toString().codePoints().count() > length) {
            throw wouldChange(value);
        } else if (value instanceof Number number
                && (type.is(Type.Kind.ARRAY) ? type.element() : type).is(Type.Kind.DECIMAL)) {
            BigDecimal decimal = Numbers.toDecimal(number);
            if (decimal.scale() > fractionDigits
                    && decimal.signum() != 0
                    && decimal.stripTrailingZeros().scale() > fractionDigits) {
                throw wouldChange(value);
            }
        }
    }

    BadRecordException wouldChange(@Nullable Object value) {
        return new BadRecordException(
                "cast", "a column of the type " + typeName + " would change " + Values.describe(value));
    }
}
