package dev.weir.values.convert;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Writes a value as text: every digit of a number, dates and times in ISO 8601, bytes in base64, the rest as JSON. */
public final class TextWriter {
    private static final int EIGHT_DIGITS = 100_000_000;
    private static final long ZEROS = 0x3030303030303030L;
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    /** The first day of the year 0 and the last of 9999, in days since 1970. */
    private static final long FIRST_DAY = -719_528;

    private static final long LAST_DAY = 2_932_896;

    /** The letters of "true" and, below, of "false", one in each byte. */
    private static final long TRUE = 't' << 24 | 'r' << 16 | 'u' << 8 | 'e';

    private static final long FALSE = (long) 'f' << 32 | 'a' << 24 | 'l' << 16 | 's' << 8 | 'e';

    private TextWriter() {}

    public static Text toText(Object value) {
        if (value instanceof Text text) {
            return text;
        }
        ByteWriter out = new ByteWriter();
        write(value, out);
        return out.toText();
    }

    public static void write(Object value, ByteWriter out) {
        if (value instanceof Long whole) {
            number(whole, 0, out);
        } else if (value instanceof BigDecimal decimal) {
            if (Numbers.isCompact(decimal)) {
                number(Numbers.unscaled(decimal), decimal.scale(), out);
            } else {
                out.writeAscii(decimal.toPlainString());
            }
        } else if (value instanceof Text text) {
            out.write(text);
        } else if (value instanceof LocalDate date) {
            date(date.toEpochDay(), out);
        } else if (Numbers.isFloating(value)) {
            out.writeAscii(Numbers.shortest((Number) value));
        } else if (value instanceof Boolean truth) {
            truth(truth, out);
        } else if (value instanceof LocalTime time) {
            time(time.toNanoOfDay(), out);
        } else if (value instanceof LocalDateTime timestamp) {
            date(timestamp.toLocalDate().toEpochDay(), out);
            out.writeByte('T');
            time(timestamp.toLocalTime().toNanoOfDay(), out);
        } else if (value instanceof Instant instant) {
            write(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), out);
            out.writeByte('Z');
        } else if (value instanceof byte[] bytes) {
            out.writeAscii(Base64.getEncoder().encodeToString(bytes));
        } else if (value instanceof Map || value instanceof List || value instanceof RawJson) {
            JsonWriter.write(value, out);
        } else {
            throw Values.foreign(value);
        }
    }

    public static void truth(boolean value, ByteWriter out) {
        out.writeFixed(value ? TRUE : FALSE, value ? 4 : 5);
    }

    /** Writes a whole number or a decimal, by its digits and how many of them, from 0 to 18, follow the point. */
    public static void number(long unscaled, int scale, ByteWriter out) {
        if (unscaled < 0) {
            negative(unscaled, scale, out);
        } else if (scale == 0) {
            whole(unscaled, out);
        } else {
            long unit = Numbers.powerOfTen(scale);
            long before = unscaled / unit;
            whole(before, out);
            out.writeByte('.');
            padded(unscaled - before * unit, scale, out);
        }
    }

    private static void negative(long unscaled, int scale, ByteWriter out) {
        if (unscaled == Long.MIN_VALUE) {
            out.writeAscii(BigDecimal.valueOf(unscaled, scale).toPlainString());
        } else {
            out.writeByte('-');
            number(-unscaled, scale, out);
        }
    }

    private static void whole(long number, ByteWriter out) {
        if (number >= EIGHT_DIGITS) {
            whole(number / EIGHT_DIGITS, out);
            padded(number % EIGHT_DIGITS, Long.BYTES, out);
        } else {
            long digits = digits((int) number);
            out.writeFixed(digits | ZEROS, Long.BYTES - (Long.numberOfLeadingZeros(digits | 1) >>> 3));
        }
    }

    /** Writes a number with as many zeros in front as make it that wide. */
    private static void padded(long number, int width, ByteWriter out) {
        if (width > Long.BYTES) {
            padded(number / EIGHT_DIGITS, width - Long.BYTES, out);
            padded(number % EIGHT_DIGITS, Long.BYTES, out);
        } else {
            out.writeFixed(digits((int) number) | ZEROS, width);
        }
    }

    /** A number's eight digits, one to a byte, with the last in the lowest. Each step divides all the parts of the long at once. */
    private static long digits(int number) {
        long fours = (long) (number / 10_000) << 32 | number % 10_000;
        long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F0000007FL;
        long pairs = hundreds << 16 | (fours - hundreds * 100);
        long tens = ((pairs * 103) >>> 10) & 0x000F000F000F000FL;
        return tens << 8 | (pairs - tens * 10);
    }

    /** Writes the date that is so many days after the first of January 1970. */
    public static void date(long epochDay, ByteWriter out) {
        if (epochDay < FIRST_DAY || epochDay > LAST_DAY) {
            out.writeAscii(LocalDate.ofEpochDay(epochDay).toString());
            return;
        }
        long digits = digits(Moments.yearMonthDay((int) epochDay)) | ZEROS;
        out.writeFixed((digits & 0xFFFFFFFF00000000L) | (digits >>> 8 & 0xFFFF00) | '-' << 24 | '-', Long.BYTES);
        out.writeFixed(digits, 2);
    }

    public static void time(long nanoOfDay, ByteWriter out) {
        int seconds = (int) (nanoOfDay / NANOS_PER_SECOND);
        int nanos = (int) (nanoOfDay % NANOS_PER_SECOND);
        // The zeros between the hours, minutes and seconds become colons.
        int spread = seconds / 3600 * 1_000_000 + seconds / 60 % 60 * 1000 + seconds % 60;
        out.writeFixed(digits(spread) | 0x30303A30303A3030L, Long.BYTES);
        if (nanos > 0) {
            int width = nanos % 1_000_000 == 0 ? 3 : nanos % 1000 == 0 ? 6 : 9;
            out.writeByte('.');
            padded(nanos / Numbers.powerOfTen(9 - width), width, out);
        }
    }

    /** Writes the timestamp that is so many microseconds after the start of 1970, with no zone. */
    public static void timestamp(long micros, ByteWriter out) {
        date(Math.floorDiv(micros, MICROS_PER_DAY), out);
        out.writeByte('T');
        time(Math.floorMod(micros, MICROS_PER_DAY) * 1000, out);
    }
}
