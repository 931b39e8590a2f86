package dev.weir.connectors.jdbc;

import dev.weir.connectors.typed.Stored;
import dev.weir.values.convert.Moments;
import dev.weir.values.convert.Numbers;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cuts a column's range into equal parts. */
final class SplitBoundaries {
    private SplitBoundaries() {}

    /**
     * Returns at most {@code parts - 1} distinct boundaries, in order. There are none unless both ends are finite numbers, dates or
     * timestamps.
     */
    static List<Object> between(@Nullable Object least, @Nullable Object greatest, int parts) {
        if (least == null || greatest == null || !hasPosition(least) || !hasPosition(greatest)) {
            return List.of();
        }
        BigInteger from = position(least);
        BigInteger width = position(greatest).subtract(from).add(BigInteger.ONE);
        return IntStream.range(1, parts)
                .mapToObj(i -> from.add(width.multiply(BigInteger.valueOf(i)).divide(BigInteger.valueOf(parts))))
                .filter(position -> position.compareTo(from) > 0 && position.bitLength() < Long.SIZE)
                .distinct()
                .map(position -> like(least, position.longValueExact()))
                .toList();
    }

    private static boolean hasPosition(Object value) {
        return value instanceof Number number ? Numbers.isFinite(number) : Moments.isMoment(value);
    }

    /** Maps a value to an integer: a number's whole part, a date's epoch day, or a timestamp's epoch second. */
    private static BigInteger position(Object value) {
        return value instanceof Number number
                ? Numbers.toDecimal(number).toBigInteger()
                : BigInteger.valueOf(
                        value instanceof LocalDate date
                                ? date.toEpochDay()
                                : Moments.instant(value, ZoneOffset.UTC).getEpochSecond());
    }

    private static Object like(Object sample, long position) {
        return sample instanceof Number
                ? (Object) position
                : sample instanceof LocalDate
                        ? LocalDate.ofEpochDay(position)
                        : Stored.moment(position, 0, sample instanceof Instant);
    }
}
