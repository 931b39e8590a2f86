package dev.weir.values.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.codec.Bytes;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses dates and times in ISO 8601, and converts between moments. A moment is a date, or a timestamp with or without a zone. */
public final class Moments {
    /** A two-digit year is read as one of the hundred years that start with this one. */
    public static final int FIRST_TWO_DIGIT_YEAR = 1970;

    /** What {@link #epochDay} and {@link #nanoOfDay} give for a text that is no date, or no time. */
    public static final long NONE = Long.MIN_VALUE;

    private static final long DASH_PLACES = 0xFF0000FF00000000L;
    private static final long DASHES = 0x2D00002D00000000L;

    /** The days from the first of March in the year -400 to the first of January 1970. */
    private static final int DAYS_TO_EPOCH = 719_468 + 146_097;

    /** How many days each month has beyond 28, in two bits for each month. The look-up avoids an unpredictable branch. */
    private static final int DAYS_PAST_28 = 0b11_10_11_10_11_11_10_11_10_11_00_11_00;

    private Moments() {}

    /**
     * Returns whether a parsed text has any time-of-day field. If such fields do not make a whole time, as with an hour that has no AM or
     * PM, the caller must not silently drop them.
     */
    public static boolean hasPartOfATime(TemporalAccessor parsed) {
        return Stream.of(ChronoField.values()).anyMatch(field -> field.isTimeBased() && parsed.isSupported(field));
    }

    /** Reads {@code 2024-01-31}, or gives null. */
    public static @Nullable LocalDate date(byte[] bytes, int start, int end) {
        long day = epochDay(bytes, start, end);
        return day == NONE ? null : LocalDate.ofEpochDay(day);
    }

    /** Reads {@code 2024-01-31} as days since 1970, or gives {@link #NONE}. */
    public static long epochDay(byte[] bytes, int start, int end) {
        long pairs = end - start == 10 ? datePairs(bytes, start) : -1;
        int year = (int) (pairs & 0xFF) * 100 + (int) (pairs >>> 16 & 0xFF);
        int month = (int) (pairs >>> 32 & 0xFF);
        int day = (int) (pairs >>> 48 & 0xFF);
        return isDay(year, month, day) ? daysSinceEpoch(year, month, day) : NONE;
    }

    /** The century, year, month and day in 16 bits each, from the lowest up, or -1. All eight digits are read at once. */
    private static long datePairs(byte[] bytes, int start) {
        long head = Bytes.word(bytes, start);
        long tail = Bytes.word(bytes, start + 2);
        long digits =
                ((head & 0xFFFFFFFFL) | (head >>> 8 & 0xFFFFL << 32) | (tail & 0xFFFFL << 48)) ^ 0x3030303030303030L;
        long faults =
                ((digits | (digits + 0x7676767676767676L)) & 0x8080808080808080L) | ((head & DASH_PLACES) ^ DASHES);
        return faults != 0 ? -1 : (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
    }

    private static boolean isDay(int year, int month, int day) {
        int length = 28 + (DAYS_PAST_28 >> (2 * month) & 3);
        return month >= 1 && month <= 12 && day >= 1 && (day <= length || (day == 29 && Year.isLeap(year)));
    }

    /**
     * Returns the days since 1970 of a date in the years 0 to 9999. It counts in years that start in March, so that the leap day is last.
     */
    public static int daysSinceEpoch(int year, int month, int day) {
        int isBeforeMarch = (month - 3) >>> 31;
        int years = year + 400 - isBeforeMarch;
        int months = month - 3 + 12 * isBeforeMarch;
        int centuries = years / 100;
        return ((years * 1461) >> 2)
                - centuries
                + (centuries >> 2)
                + ((979 * months + 16) >> 5)
                + day
                - 1
                - DAYS_TO_EPOCH;
    }

    /** The reverse of {@link #daysSinceEpoch}, as a number such as 20240131. It holds for the years from 0 to 9999. */
    public static int yearMonthDay(int epochDay) {
        int quarterDays = 4 * (epochDay + DAYS_TO_EPOCH) + 3;
        int inCentury = (quarterDays % 146_097) | 3;
        int dayOfYear = inCentury % 1461 / 4;
        int months = (5 * dayOfYear + 2) / 153;
        int isBeforeMarch = (9 - months) >>> 31;
        int year = quarterDays / 146_097 * 100 + inCentury / 1461 - 400 + isBeforeMarch;
        return year * 10_000 + (months + 3 - 12 * isBeforeMarch) * 100 + dayOfYear - ((979 * months + 16) >> 5) + 1;
    }

    /** Returns the date with this year, month and day, or null if there is no such date. */
    public static @Nullable LocalDate date(int year, int month, int day) {
        return isDay(year, month, day) ? LocalDate.of(year, month, day) : null;
    }

    /** Reads {@code 09:30}, with seconds and their fraction if it has them, or gives null. */
    public static @Nullable LocalTime time(byte[] bytes, int start, int end) {
        long nanos = nanoOfDay(bytes, start, end);
        return nanos == NONE ? null : LocalTime.ofNanoOfDay(nanos);
    }

    /** Reads what {@link #time} reads, as nanoseconds since midnight, or gives {@link #NONE}. */
    public static long nanoOfDay(byte[] bytes, int start, int end) {
        int length = end - start;
        if ((length != 5 && length != 8 && (length < 10 || length > 18))
                || bytes[start + 2] != ':'
                || (length > 5 && bytes[start + 5] != ':')
                || (length > 8 && bytes[start + 8] != '.')) {
            return NONE;
        }
        int hour = pair(bytes, start);
        int minute = pair(bytes, start + 3);
        int second = length > 5 ? pair(bytes, start + 6) : 0;
        int nanos = 0;
        for (int i = 9; i < length; i++) {
            int digit = bytes[start + i] - '0';
            if (digit < 0 || digit > 9) {
                return NONE;
            }
            nanos += digit * (int) Numbers.powerOfTen(17 - i);
        }
        boolean valid = (hour | minute | second) >= 0 && hour < 24 && minute < 60 && second < 60;
        return valid ? (hour * 3600L + minute * 60L + second) * 1_000_000_000 + nanos : NONE;
    }

    /**
     * Reads a {@link LocalDate}; with a {@code T} or a space and a time, a {@link LocalDateTime}; with an offset too, an
     * {@link Instant}. Gives null for anything else.
     */
    public static @Nullable Object moment(byte[] bytes, int start, int end) {
        LocalDate date = date(bytes, start, Math.min(end, start + 10));
        if (date == null || end == start + 10) {
            return date;
        }
        int zone = start + 11;
        while (zone < end && bytes[zone] >= '.' && bytes[zone] <= ':') {
            zone++;
        }
        LocalTime time = bytes[start + 10] == 'T' || bytes[start + 10] == ' ' ? time(bytes, start + 11, zone) : null;
        if (time == null || zone == end) {
            return time == null ? null : date.atTime(time);
        }
        try {
            String offset = new String(bytes, zone, end - zone, UTF_8).strip();
            return date.atTime(time).toInstant(offset.equals("UTC") ? ZoneOffset.UTC : ZoneOffset.of(offset));
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static int pair(byte[] bytes, int at) {
        int tens = bytes[at] - '0';
        int ones = bytes[at + 1] - '0';
        return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : tens * 10 + ones;
    }

    public static boolean isMoment(@Nullable Object value) {
        return value instanceof LocalDate || value instanceof LocalDateTime || value instanceof Instant;
    }

    /** Returns the local date and time of a moment. An instant is converted to the zone, and a date stands for its midnight. */
    public static LocalDateTime local(Object moment, ZoneId zone) {
        if (moment instanceof Instant instant) {
            return LocalDateTime.ofInstant(instant, zone);
        }
        return moment instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) moment;
    }

    /** Returns the instant of a moment. A date or a timestamp without a zone is interpreted in the given zone. */
    public static Instant instant(Object moment, ZoneId zone) {
        return moment instanceof Instant instant
                ? instant
                : local(moment, zone).atZone(zone).toInstant();
    }
}
