package dev.weir.values.convert;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts values from one type to another. */
public enum Casts {
    /** Converts as SQL's {@code cast} does: a number is rounded, half away from zero, and a timestamp cast to a date loses its time. */
    ROUNDING,
    /**
     * Converts to a declared type: a value is rejected where {@link #ROUNDING} would round it to an exact type or drop its time or date.
     */
    EXACT;

    private static final int LONGEST_NUMBER = 1000;
    private static final Pattern ONE_DIGIT = Pattern.compile("-(?=[0-9](-|$))");

    /** Returns whether at least some values of the type {@code from} can be converted to the type {@code to}. */
    public static boolean exists(Type from, Type to) {
        boolean countable =
                (from.isNumber() || from.is(Type.Kind.BOOLEAN)) && (to.isNumber() || to.is(Type.Kind.BOOLEAN));
        return countable
                || from.is(Type.Kind.STRING)
                || to.is(Type.Kind.STRING)
                || (from.isMoment() && to.is(Type.Kind.TIME))
                || from.common(to).isPresent();
    }

    /**
     * Converts a value to a type. Null stays null.
     *
     * @param zone the time zone in which a timestamp without a zone is interpreted
     * @throws BadRecordException if the value cannot be converted
     */
    public @Nullable Object cast(@Nullable Object value, Type type, ZoneId zone) {
        if (value == null) {
            return null;
        }
        Object result;
        try {
            result = convert(value, type, zone);
        } catch (ArithmeticException | IllegalArgumentException | DateTimeException e) {
            result = null;
        }
        if (result == null) {
            throw misfit(value, type);
        }
        return result;
    }

    /** Returns the exception that rejects a value because it cannot be converted to the type. */
    public static BadRecordException misfit(Object value, Type type) {
        String article = "aeiou".indexOf(type.toString().charAt(0)) >= 0 ? "an " : "a ";
        return new BadRecordException("cast", Values.describe(value) + " is not " + article + type);
    }

    private @Nullable Object convert(Object value, Type type, ZoneId zone) {
        return switch (type.kind()) {
            case ANY, NULL -> value;
            case STRING -> TextWriter.toText(value);
            case BOOLEAN -> toBoolean(value);
            case INT, LONG, DECIMAL, FLOAT, DOUBLE -> toNumber(value, type);
            case BYTES ->
                value instanceof Text text
                        ? Base64.getDecoder().decode(text.toString())
                        : value instanceof byte[] ? value : null;
            case TIME -> toTime(value, zone);
            case DATE, TIMESTAMP, TIMESTAMPTZ -> toMoment(value, type, zone);
            case ARRAY, MAP, RECORD ->
                toNested(value instanceof Text text ? JsonValues.parse(text) : value, type, zone);
        };
    }

    private @Nullable Object toBoolean(Object value) {
        if (value instanceof Number number && this == ROUNDING) {
            return Numbers.compare(number, 0L) != 0;
        }
        return switch (TextWriter.toText(value).toString().strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "on", "1" -> true;
            case "false", "f", "no", "n", "off", "0" -> false;
            default -> null;
        };
    }

    private @Nullable Object toNumber(Object value, Type type) {
        Number number = value instanceof Text text
                ? parseNumber(text.toString().strip())
                : value instanceof Boolean truth && this == ROUNDING
                        ? Long.valueOf(truth ? 1 : 0)
                        : value instanceof Number given ? given : null;
        if (number == null) {
            return null;
        } else if (!type.isExact()) {
            Number floating =
                    type.is(Type.Kind.FLOAT) ? (Number) number.floatValue() : (Number) Numbers.toDouble(number);
            boolean vanished = floating.doubleValue() == 0 && Numbers.compare(number, 0L) != 0;
            return Numbers.isFinite(floating) == Numbers.isFinite(number) && !vanished ? floating : null;
        } else if (!Numbers.isFinite(number)) {
            return null;
        }
        RoundingMode rounding = this == EXACT ? RoundingMode.UNNECESSARY : RoundingMode.HALF_UP;
        if (!type.is(Type.Kind.DECIMAL)) {
            long whole = number instanceof Long
                    ? number.longValue()
                    : Numbers.toDecimal(number).setScale(0, rounding).longValueExact();
            return type.is(Type.Kind.INT) ? (long) Math.toIntExact(whole) : whole;
        }
        BigDecimal decimal = Numbers.toDecimal(number);
        if (type.scale() == Type.FREE_SCALE) {
            return this == EXACT && decimal.precision() > Type.MAX_PRECISION ? null : Numbers.bounded(decimal);
        }
        BigDecimal scaled = decimal.setScale(type.scale(), rounding);
        return scaled.precision() <= type.precision() ? Numbers.simplest(scaled) : null;
    }

    private static @Nullable Number parseNumber(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> text.length() > LONGEST_NUMBER ? null : Numbers.faithful(new BigDecimal(text));
        };
    }

    private @Nullable Object toTime(Object value, ZoneId zone) {
        if (value instanceof Text text) {
            Text trimmed = Text.of(text.toString().strip());
            return Moments.time(trimmed.bytes(), 0, trimmed.length());
        } else if (Moments.isMoment(value) && this == ROUNDING) {
            return Moments.local(value, zone).toLocalTime();
        }
        return value instanceof LocalTime ? value : null;
    }

    /** Pads a one-digit month or day with a zero, because SQL's cast accepts dates such as {@code 2024-1-5}. */
    private String padded(String text) {
        return this == ROUNDING && text.length() < "yyyy-mm-dd".length()
                ? ONE_DIGIT.matcher(text).replaceAll("-0")
                : text;
    }

    private @Nullable Object toMoment(Object value, Type type, ZoneId zone) {
        Object moment = value;
        if (value instanceof Text text) {
            Text trimmed = Text.of(padded(text.toString().strip()));
            moment = Moments.moment(trimmed.bytes(), 0, trimmed.length());
        }
        if (moment == null || !Moments.isMoment(moment)) {
            return null;
        } else if (type.is(Type.Kind.TIMESTAMPTZ)) {
            return Moments.instant(moment, zone);
        }
        LocalDateTime local = Moments.local(moment, zone);
        if (type.is(Type.Kind.TIMESTAMP)) {
            return local;
        }
        return this == ROUNDING || local.toLocalTime().equals(LocalTime.MIDNIGHT) ? local.toLocalDate() : null;
    }

    private @Nullable Object toNested(@Nullable Object value, Type type, ZoneId zone) {
        if (type.is(Type.Kind.ARRAY) && value instanceof List<?> elements) {
            List<@Nullable Object> converted = new ArrayList<>(elements.size());
            elements.forEach(element -> converted.add(cast(element, type.element(), zone)));
            return converted;
        } else if (!type.is(Type.Kind.ARRAY) && value instanceof Map<?, ?> members) {
            Map<Object, @Nullable Object> converted = new LinkedHashMap<>();
            members.forEach((name, member) -> {
                int position = type.is(Type.Kind.MAP) ? 0 : type.members().indexOf(name.toString());
                converted.put(
                        name,
                        position < 0
                                ? member
                                : cast(member, type.members().field(position).type(), zone));
            });
            return converted;
        }
        return null;
    }
}
