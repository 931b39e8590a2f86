package dev.weir.connectors.typed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.LongWords;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.Moments;
import dev.weir.values.convert.Numbers;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Converts values to and from the forms in which Parquet, Avro and ORC store them. A value that a file cannot hold causes a
 * {@link BadRecordException}.
 */
public final class Stored {
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long SECONDS_PER_DAY = 86_400;

    private Stored() {}

    /** Checks that the bytes are UTF-8, and wraps them as text without copying. */
    public static Text text(byte[] bytes, int offset, int length) {
        requireUtf8(bytes, offset, length);
        return new Text(bytes, offset, length);
    }

    public static void requireUtf8(byte[] bytes, int offset, int length) {
        if (!isAscii(bytes, offset, offset + length)) {
            try {
                UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, offset, length));
            } catch (CharacterCodingException e) {
                throw new BadRecordException("encoding", "a text is not UTF-8");
            }
        }
    }

    public static boolean isAscii(byte[] bytes, int start, int end) {
        long bits = 0;
        int at = start;
        for (; at < end - Long.BYTES; at += Long.BYTES) {
            bits |= LongWords.at(bytes, at);
        }
        for (; at < end; at++) {
            bits |= bytes[at];
        }
        return (bits & LongWords.HIGH_BITS) == 0;
    }

    /** Returns the Weir type for a file's decimals. It is the plain decimal type if Weir does not support their precision or scale. */
    public static Type decimalType(int precision, int scale) {
        return precision > Type.MAX_PRECISION || scale < 0 || scale > precision
                ? Type.DECIMAL
                : Type.decimal(precision, scale);
    }

    public static Number decimal(BigDecimal value) {
        return value.scale() == 0 && value.precision() <= 18
                ? (Number) value.longValue()
                : value.scale() < 0 ? value.setScale(0) : value;
    }

    /**
     * Returns a number at its type's scale, or throws if it does not fit. Only a quotient that already uses all of a decimal's digits may
     * be truncated, which the sink has reported to the user.
     */
    public static BigDecimal scaled(Object value, Type type) {
        BigDecimal decimal = Numbers.toDecimal((Number) value);
        BigDecimal scaled = decimal.setScale(type.scale(), RoundingMode.DOWN);
        if (scaled.precision() > type.precision()
                || (decimal.precision() < Type.MAX_PRECISION - 1 && scaled.compareTo(decimal) != 0)) {
            throw Casts.misfit(value, type);
        }
        return scaled;
    }

    /**
     * Whether every number of a column is sure to fit a decimal type as one long, once it is multiplied by {@link #factor}. If not,
     * each has to be checked by {@link #scaled}.
     */
    public static boolean fitsAsLongs(LongVector numbers, Selection rows, Type type) {
        int spare = type.scale() - numbers.scale();
        int digits = Math.min(type.precision(), LongVector.MAX_SCALE) - spare;
        if (numbers.kind() != LongVector.Kind.NUMBER || spare < 0 || digits <= 0) {
            return false;
        }
        long bound = Numbers.powerOfTen(digits);
        boolean fit = true;
        for (int i = 0; i < rows.count(); i++) {
            long value = numbers.values()[rows.rows()[i]];
            fit &= -bound < value && value < bound;
        }
        return fit;
    }

    /** Returns the power of ten that raises a column's numbers to the type's scale. Use it only if {@link #fitsAsLongs} is true. */
    public static long factor(LongVector numbers, Type type) {
        return Numbers.powerOfTen(type.scale() - numbers.scale());
    }

    /**
     * Converts a count of time units since 1970 to an instant if {@code zoned}, and otherwise to a local timestamp.
     *
     * @param digits the fractional-second digits of the unit: 3 for milliseconds, 6 for microseconds, 9 for nanoseconds
     */
    public static Object moment(long count, int digits, boolean zoned) {
        long perSecond = Numbers.powerOfTen(digits);
        Instant instant = Instant.ofEpochSecond(
                Math.floorDiv(count, perSecond), Math.floorMod(count, perSecond) * (NANOS_PER_SECOND / perSecond));
        return zoned ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }

    public static LocalTime time(long count, int digits) {
        if (count < 0 || count >= SECONDS_PER_DAY * Numbers.powerOfTen(digits)) {
            throw new BadRecordException("overflow", "a time lies before 00:00 or at or after 24:00");
        }
        return LocalTime.ofNanoOfDay(count * Numbers.powerOfTen(9 - digits));
    }

    /**
     * Converts a timestamp to units since 1970, or a time to units since midnight. The unit has {@code digits} fractional-second digits.
     */
    public static long count(Object value, int digits) {
        Instant instant = value instanceof LocalTime time
                ? Instant.EPOCH.plusNanos(time.toNanoOfDay())
                : Moments.instant(value, ZoneOffset.UTC);
        long unit = Numbers.powerOfTen(9 - digits);
        // The multiplication may overflow, which the check below detects by dividing again.
        long count = instant.getEpochSecond() * Numbers.powerOfTen(digits) + instant.getNano() / unit;
        if (instant.getNano() % unit != 0
                || Math.floorDiv(count, Numbers.powerOfTen(digits)) != instant.getEpochSecond()) {
            throw new BadRecordException(
                    "overflow",
                    Values.describe(value) + " cannot be held in 64 bits with " + digits + " digits of a second");
        }
        return count;
    }

    public static int days(Object date) {
        long days = ((LocalDate) date).toEpochDay();
        if (days != (int) days) {
            throw Casts.misfit(days, Type.INT);
        }
        return (int) days;
    }

    /** Whether a file holds the type's values as JSON text, having no type of its own for them. */
    public static boolean isJson(Type type) {
        return type.is(Type.Kind.ANY)
                || (type.is(Type.Kind.RECORD) && type.members().size() == 0);
    }

    /** Returns a record's members. It throws if the record has a member that its type lacks, since writing would lose that member. */
    public static Map<?, ?> members(Object value, Type type) {
        Map<?, ?> members = (Map<?, ?>) value;
        for (Object name : members.keySet()) {
            if (type.members().indexOf(name.toString()) < 0) {
                throw new BadRecordException(
                        "type", "the record has the member \"" + name + "\", which its type, " + type + ", lacks");
            }
        }
        return members;
    }

    /** A map's key as text. */
    public static String key(@Nullable Object key) {
        return key instanceof byte[] bytes
                ? text(bytes, 0, bytes.length).toString()
                : key == null ? "null" : TextWriter.toText(key).toString();
    }

    /** Adds an entry to a map that is being read. */
    public static void put(Map<String, @Nullable Object> map, @Nullable Object key, @Nullable Object value) {
        String name = key(key);
        if (map.containsKey(name)) {
            throw new BadRecordException("type", "a map has the key \"" + name + "\" twice");
        }
        map.put(name, value);
    }

    /** Returns the error that fails a run whose sink got a value that the format cannot hold. */
    public static UserException unwritable(BadRecordException reason, Field field, String format) {
        return new UserException(
                format + " cannot hold a value: " + reason.inField(field.name()).reason() + ".", reason);
    }
}
