package dev.weir.connectors.parquet;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Calendars;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.batch.LongVector;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.LongFunction;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * How the stored values of one primitive column are converted to Weir's.
 *
 * @param fromLong converts a value of a column stored as integers
 * @param fromBytes converts a value of a column stored as bytes, and may keep the array
 * @param unboxed a faster conversion that covers most values, or null if the type has none
 */
record Primitive(
        Type type,
        LongFunction<Object> fromLong,
        Function<byte[], @Nullable Object> fromBytes,
        @Nullable Unboxed unboxed) {
    /** The greatest number that has 18 digits. */
    private static final long MOST_DIGITS = 999_999_999_999_999_999L;

    static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final Type INTERVAL = Type.parse("record<months: long, days: long, milliseconds: long>");
    private static final Primitive TEXT = bytes(Type.STRING, Primitive::text);

    private static Primitive whole(Type type, LongFunction<Object> fromLong, Unboxed unboxed) {
        return new Primitive(type, fromLong, bytes -> bytes, unboxed);
    }

    private static Primitive bytes(Type type, Function<byte[], @Nullable Object> fromBytes) {
        return new Primitive(type, number -> number, fromBytes, null);
    }

    /** @param isJulian whether early instants were written in the Julian calendar, and so cannot be converted without boxing */
    private static Unboxed moments(int digits, boolean zoned, boolean isJulian) {
        long most = digits > 6 ? Long.MAX_VALUE : 9 * Numbers.powerOfTen(12 + digits);
        return new Unboxed(
                zoned ? LongVector.Kind.TIMESTAMPTZ : LongVector.Kind.TIMESTAMP,
                0,
                6 - digits,
                isJulian ? Stored.count(Calendars.FIRST_COMMON_INSTANT, digits) : -most,
                most);
    }

    private static Text text(byte[] bytes) {
        return Stored.text(bytes, 0, bytes.length);
    }

    private static int digits(LogicalTypeAnnotation.TimeUnit unit) {
        return 3 * (unit.ordinal() + 1);
    }

    private static Map<String, Object> interval(byte[] bytes) {
        ByteBuffer parts = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        Map<String, Object> members = new LinkedHashMap<>();
        INTERVAL.members().names().forEach(name -> members.put(name, Integer.toUnsignedLong(parts.getInt())));
        return members;
    }

    static Primitive of(PrimitiveType column, Calendars calendars) {
        LogicalTypeAnnotation logical = column.getLogicalTypeAnnotation();
        if (logical instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
            int scale = decimal.getScale();
            return new Primitive(
                    Stored.decimalType(decimal.getPrecision(), scale),
                    digits -> Stored.decimal(BigDecimal.valueOf(digits, scale)),
                    bytes -> Stored.decimal(new BigDecimal(new BigInteger(bytes), scale)),
                    scale < 0 || scale > LongVector.MAX_SCALE
                            ? null
                            : Unboxed.number(scale, -MOST_DIGITS, MOST_DIGITS));
        } else if (logical instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation moment) {
            boolean zoned = moment.isAdjustedToUTC();
            return whole(
                    zoned ? Type.TIMESTAMPTZ : Type.TIMESTAMP,
                    count -> calendars.moment(count, digits(moment.getUnit()), zoned),
                    moments(digits(moment.getUnit()), zoned, zoned && calendars.julianInstants()));
        } else if (logical instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation time) {
            int digits = digits(time.getUnit());
            return whole(
                    Type.TIME,
                    count -> Stored.time(count, digits),
                    new Unboxed(LongVector.Kind.TIME, 0, 9 - digits, 0, 86_400 * Numbers.powerOfTen(digits) - 1));
        } else if (logical instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation) {
            long least = calendars.julianDates() ? Calendars.FIRST_GREGORIAN_DAY.toEpochDay() : Long.MIN_VALUE;
            return whole(Type.DATE, calendars::date, new Unboxed(LongVector.Kind.DATE, 0, 0, least, Long.MAX_VALUE));
        } else if (logical instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation whole
                && !whole.isSigned()
                && whole.getBitWidth() >= 32) {
            return whole.getBitWidth() == 32
                    ? whole(Type.LONG, number -> number & 0xFFFFFFFFL, Unboxed.number(0, 0, Long.MAX_VALUE))
                    : whole(
                            Type.decimal(20, 0),
                            number -> Stored.decimal(new BigDecimal(Long.toUnsignedString(number))),
                            Unboxed.number(0, 0, MOST_DIGITS));
        } else if (logical instanceof LogicalTypeAnnotation.StringLogicalTypeAnnotation
                || logical instanceof LogicalTypeAnnotation.EnumLogicalTypeAnnotation) {
            return TEXT;
        } else if (logical instanceof LogicalTypeAnnotation.JsonLogicalTypeAnnotation) {
            return bytes(Type.ANY, bytes -> JsonValues.parse(text(bytes)));
        } else if (logical instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation) {
            return bytes(
                    Type.STRING,
                    bytes -> Text.of(new UUID(
                                    ByteBuffer.wrap(bytes).getLong(),
                                    ByteBuffer.wrap(bytes).getLong(8))
                            .toString()));
        } else if (logical instanceof LogicalTypeAnnotation.Float16LogicalTypeAnnotation) {
            return bytes(
                    Type.FLOAT,
                    bytes -> Float.valueOf(column.stringifier().stringify(Binary.fromConstantByteArray(bytes))));
        } else if (logical instanceof LogicalTypeAnnotation.IntervalLogicalTypeAnnotation) {
            return bytes(INTERVAL, Primitive::interval);
        } else if (logical instanceof LogicalTypeAnnotation.UnknownLogicalTypeAnnotation) {
            return bytes(Type.NULL, bytes -> bytes);
        }
        return switch (column.getPrimitiveTypeName()) {
            case BOOLEAN ->
                whole(
                        Type.BOOLEAN,
                        number -> number != 0,
                        new Unboxed(LongVector.Kind.BOOLEAN, 0, 0, Long.MIN_VALUE, Long.MAX_VALUE));
            case INT32 -> whole(Type.INT, number -> number, Unboxed.number(0, Long.MIN_VALUE, Long.MAX_VALUE));
            case INT64 -> whole(Type.LONG, number -> number, Unboxed.number(0, Long.MIN_VALUE, Long.MAX_VALUE));
            case FLOAT -> bytes(Type.FLOAT, bytes -> bytes);
            case DOUBLE -> bytes(Type.DOUBLE, bytes -> bytes);
            case INT96 ->
                new Primitive(
                        calendars.utcInt96() ? Type.TIMESTAMPTZ : Type.TIMESTAMP,
                        number -> number,
                        bytes -> {
                            ByteBuffer parts = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
                            return calendars.int96(Instant.EPOCH
                                    .plus(parts.getInt(8) - JULIAN_DAY_OF_1970, ChronoUnit.DAYS)
                                    .plusNanos(parts.getLong(0)));
                        },
                        moments(6, calendars.utcInt96(), calendars.julianInt96()));
            case BINARY, FIXED_LEN_BYTE_ARRAY -> bytes(Type.BYTES, bytes -> bytes);
        };
    }

    /** Whether the column is text that is stored as plain UTF-8 bytes. */
    @SuppressWarnings("ReferenceEquality") // Every column of text shares the one instance.
    boolean isText() {
        return this == TEXT;
    }

    Converter converter(PrimitiveType.PrimitiveTypeName physical, Consumer<@Nullable Object> out) {
        return new PrimitiveConverter() {
            /** The dictionary's converted values, by id. Each is converted when it is first used. */
            private @Nullable Object[] converted = {};

            private IntConsumer decode = id -> {};
            private @Nullable Object last;

            private void add(@Nullable Object value) {
                last = value;
                out.accept(value);
            }

            @Override
            public boolean hasDictionarySupport() {
                return !type.is(Type.Kind.BOOLEAN);
            }

            @Override
            public void setDictionary(org.apache.parquet.column.Dictionary dictionary) {
                converted = new Object[dictionary.getMaxId() + 1];
                decode = switch (physical) {
                    case INT32 -> id -> addInt(dictionary.decodeToInt(id));
                    case INT64 -> id -> addLong(dictionary.decodeToLong(id));
                    case FLOAT -> id -> addFloat(dictionary.decodeToFloat(id));
                    case DOUBLE -> id -> addDouble(dictionary.decodeToDouble(id));
                    default -> id -> addBinary(dictionary.decodeToBinary(id));
                };
            }

            @Override
            public void addValueFromDictionary(int id) {
                if (converted[id] == null) {
                    decode.accept(id);
                    converted[id] = last;
                } else {
                    out.accept(converted[id]);
                }
            }

            @Override
            public void addBinary(Binary value) {
                add(fromBytes.apply(value.getBytes()));
            }

            @Override
            public void addBoolean(boolean value) {
                add(value);
            }

            @Override
            public void addDouble(double value) {
                add(value);
            }

            @Override
            public void addFloat(float value) {
                add(value);
            }

            @Override
            public void addInt(int value) {
                addLong(value);
            }

            @Override
            public void addLong(long value) {
                add(fromLong.apply(value));
            }
        };
    }
}
