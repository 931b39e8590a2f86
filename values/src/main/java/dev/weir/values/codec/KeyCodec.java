package dev.weir.values.codec;

import static dev.weir.values.batch.LongVector.MICROS;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.codec.Bytes;
import dev.weir.api.value.Text;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.Moments;
import dev.weir.values.convert.Numbers;
import dev.weir.values.convert.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes a value as bytes that compare as the value does. Equal values give equal bytes: {@code 1}, {@code 1.0} and
 * {@code 1.00}; the two zeros; a date and its midnight; objects whatever the order of their members, in which a null
 * member is an absent one. No key is the start of another, so keys written in turn compare field by field.
 */
public final class KeyCodec {
    private static final int END = 0x01;
    private static final int BOOLEAN = 0x02;
    private static final int NEGATIVE_INFINITY = 0x10;
    private static final int HUGE_NEGATIVE = 0x11;

    /**
     * The base of the tags of numbers. If a number's floor takes n bytes, its tag is {@code ZERO + n}, or {@code ZERO - 1 - n} if negative.
     */
    private static final int ZERO = 0x20;

    private static final int HUGE_POSITIVE = 0x2D;
    private static final int POSITIVE_INFINITY = 0x2E;
    private static final int NOT_A_NUMBER = 0x2F;
    private static final int TEXT = 0x30;
    private static final int BYTES = 0x31;
    private static final int TIME = 0x32;
    private static final int MOMENT = 0x33;
    private static final int ARRAY = 0x34;
    private static final int OBJECT = 0x35;
    private static final int NULL = 0xFF;

    /** The room that writing any value of a {@link LongVector} needs. */
    static final int ROOM = 32;

    private KeyCodec() {}

    /** Writes one key. Null comes last in both directions. */
    public static void write(@Nullable Object value, boolean descending, ByteWriter out) {
        int start = out.size();
        write(value, out);
        if (descending && value != null) {
            invert(out.array(), start, out.size());
        }
    }

    /** Writes the key for one row of a vector, without boxing the usual kinds of value. The bytes are the same as for the boxed value. */
    public static void write(Vector vector, int row, boolean descending, ByteWriter out) {
        if (vector instanceof DictionaryVector dictionary) {
            write(dictionary.entries(), dictionary.ids()[row], descending, out);
        } else if (vector instanceof LongVector || vector instanceof TextVector) {
            int at = out.extend(
                    ROOM + (vector instanceof TextVector texts && !texts.isNull(row) ? 2 * texts.lengths()[row] : 0));
            out.truncate(put((FlatVector) vector, row, descending, out.array(), at));
        } else {
            write(vector.value(row), descending, out);
        }
    }

    /** Returns an encoder that writes the key for each selected row of a vector. */
    public static ColumnEncoder column(Vector vector, Selection selection, boolean descending) {
        Gathered gathered = Gathered.of(vector, selection);
        return gathered.values() instanceof LongVector || gathered.values() instanceof TextVector
                ? new KeyColumn((FlatVector) gathered.values(), gathered.rows(), descending)
                : new RowByRowColumn(
                        (record, out) -> write(gathered.values().value(gathered.rows()[record]), descending, out));
    }

    /**
     * Writes the key for one row of longs or texts, and returns the position after it. The array must have {@link #ROOM} bytes free, plus
     * twice the length of a text.
     */
    static int put(FlatVector vector, int row, boolean descending, byte[] out, int at) {
        if (vector.isNull(row)) {
            out[at] = (byte) NULL;
            return at + 1;
        }
        int end = vector instanceof TextVector texts
                ? putString(TEXT, texts.arrays()[row], texts.starts()[row], texts.lengths()[row], out, at)
                : putLong((LongVector) vector, row, out, at);
        if (descending) {
            invert(out, at, end);
        }
        return end;
    }

    private static int putLong(LongVector longs, int row, byte[] out, int at) {
        long value = longs.values()[row];
        LongVector.Kind kind = longs.kind();
        if (kind == LongVector.Kind.NUMBER) {
            return putScaled(value, longs.scale(), out, at);
        } else if (kind == LongVector.Kind.DATE) {
            return putMoment(value * 86_400, 0, out, at);
        } else if (kind == LongVector.Kind.BOOLEAN) {
            out[at] = (byte) (BOOLEAN + value);
            return at + 1;
        } else if (kind == LongVector.Kind.TIME) {
            out[at] = TIME;
            return putInteger(value, out, at + 1);
        }
        return putMoment(Math.floorDiv(value, MICROS), (int) Math.floorMod(value, MICROS) * 1000, out, at);
    }

    private static void invert(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            bytes[i] ^= (byte) 0xFF;
        }
    }

    private static void write(@Nullable Object value, ByteWriter out) {
        if (value instanceof Long whole) {
            scaled(whole, 0, out);
        } else if (value instanceof Text text) {
            string(TEXT, text.bytes(), text.offset(), text.length(), out);
        } else if (value == null) {
            out.writeByte(NULL);
        } else if (value instanceof Number number) {
            number(number, out);
        } else {
            writeRare(value, out);
        }
    }

    private static void writeRare(Object value, ByteWriter out) {
        if (value instanceof LocalDate date) {
            moment(date.toEpochDay() * 86_400, 0, out);
        } else if (Moments.isMoment(value)) {
            Instant instant = Moments.instant(value, ZoneOffset.UTC);
            moment(instant.getEpochSecond(), instant.getNano(), out);
        } else if (value instanceof Boolean truth) {
            out.writeByte(truth ? BOOLEAN + 1 : BOOLEAN);
        } else if (value instanceof LocalTime time) {
            out.writeByte(TIME);
            integer(time.toNanoOfDay(), out);
        } else if (value instanceof byte[] bytes) {
            string(BYTES, bytes, 0, bytes.length, out);
        } else if (value instanceof List<?> elements) {
            out.writeByte(ARRAY);
            elements.forEach(element -> write(element, out));
            out.writeByte(END);
        } else if (value instanceof Map<?, ?> members) {
            out.writeByte(OBJECT);
            new TreeMap<Object, Object>(members).forEach((name, member) -> {
                if (member != null) {
                    write(Text.of(name.toString()), out);
                    write(member, out);
                }
            });
            out.writeByte(END);
        } else {
            throw Values.foreign(value);
        }
    }

    private static void moment(long seconds, int nanos, ByteWriter out) {
        int at = out.extend(ROOM);
        out.truncate(putMoment(seconds, nanos, out.array(), at));
    }

    private static int putMoment(long seconds, int nanos, byte[] out, int at) {
        out[at] = MOMENT;
        return putInteger(nanos, out, putInteger(seconds, out, at + 1));
    }

    private static void integer(long value, ByteWriter out) {
        int at = out.extend(ROOM);
        out.truncate(putInteger(value, out.array(), at));
    }

    private static int putInteger(long value, byte[] out, int at) {
        int sign = (int) (value >> 63);
        int width = (71 - Long.numberOfLeadingZeros(value ^ sign)) >>> 3;
        out[at] = (byte) (ZERO + (width ^ sign));
        return Bytes.putFixed(out, at + 1, value, width);
    }

    static int putWhole(long value, byte[] out, int at) {
        int end = putInteger(value, out, at);
        out[end] = 0;
        return end + 1;
    }

    /**
     * Reads the next part of a key if it is a whole number that fits in a long. Otherwise returns empty and leaves the reader's position
     * undefined.
     */
    public static OptionalLong readWhole(ByteReader key) {
        int tag = key.remaining() < 2 ? Byte.MAX_VALUE : (int) key.readFixed(1) - ZERO;
        int sign = tag >> 31;
        int width = tag ^ sign;
        if (width > Long.BYTES || key.remaining() <= width) {
            return OptionalLong.empty();
        }
        long value = sign;
        for (int i = 0; i < width; i++) {
            value = (value << Byte.SIZE) | key.readFixed(1);
        }
        return key.readFixed(1) == 0 ? OptionalLong.of(value) : OptionalLong.empty();
    }

    /** Writes a number as its floor, then a byte for each digit of its fraction (the digit plus one), then a zero byte. */
    private static void number(Number number, ByteWriter out) {
        if (!Numbers.isFinite(number)) {
            double floating = number.doubleValue();
            out.writeByte(Double.isNaN(floating) ? NOT_A_NUMBER : floating > 0 ? POSITIVE_INFINITY : NEGATIVE_INFINITY);
            return;
        }
        BigDecimal decimal = Numbers.toDecimal(number);
        if (Numbers.isCompact(decimal)) {
            scaled(Numbers.unscaled(decimal), decimal.scale(), out);
        } else {
            BigDecimal floor = decimal.setScale(0, RoundingMode.FLOOR);
            bigInteger(floor.toBigInteger(), out);
            String fraction = decimal.subtract(floor).stripTrailingZeros().toPlainString();
            for (int i = "0.".length(); i < fraction.length(); i++) {
                out.writeByte(fraction.charAt(i) - '0' + 1);
            }
            out.writeByte(0);
        }
    }

    private static void scaled(long unscaled, int scale, ByteWriter out) {
        int at = out.extend(ROOM);
        out.truncate(putScaled(unscaled, scale, out.array(), at));
    }

    /** The fraction is written from its last digit, since dividing by the constant ten is far cheaper than dividing by a variable. */
    private static int putScaled(long unscaled, int scale, byte[] out, int at) {
        long unit = Numbers.powerOfTen(scale);
        long floor = scale == 0 ? unscaled : Math.floorDiv(unscaled, unit);
        long rest = unscaled - floor * unit;
        if (rest == 0) {
            return putWhole(floor, out, at);
        }
        int start = putInteger(floor, out, at);
        int end = start + scale;
        for (; rest % 10 == 0; rest /= 10) {
            end--;
        }
        for (int digit = end - 1; digit >= start; digit--, rest /= 10) {
            out[digit] = (byte) (rest % 10 + 1);
        }
        out[end] = 0;
        return end + 1;
    }

    private static void bigInteger(BigInteger value, ByteWriter out) {
        if (value.bitLength() < Long.SIZE) {
            integer(value.longValue(), out);
            return;
        }
        byte[] bytes = value.toByteArray();
        out.writeByte(value.signum() < 0 ? HUGE_NEGATIVE : HUGE_POSITIVE);
        out.writeFixed(value.signum() < 0 ? ~bytes.length : bytes.length, 4);
        out.write(bytes, 0, bytes.length);
    }

    private static void string(int tag, byte[] bytes, int offset, int length, ByteWriter out) {
        int at = out.extend(ROOM + 2 * length);
        out.truncate(putString(tag, bytes, offset, length, out.array(), at));
    }

    /** Writes a tag, the bytes and a terminating zero. The bytes 0 and 1 are each escaped as two bytes, so that no other zero occurs. */
    private static int putString(int tag, byte[] bytes, int offset, int length, byte[] out, int at) {
        out[at] = (byte) tag;
        System.arraycopy(bytes, offset, out, at + 1, length);
        int end = at + 1 + length;
        Bytes.putFixed(out, end, -1, Long.BYTES);
        long lowBytes = 0;
        for (int i = at + 1; i < end; i += Long.BYTES) {
            long word = Bytes.word(out, i);
            lowBytes |= (word - 0x0202020202020202L) & ~word;
        }
        if ((lowBytes & 0x8080808080808080L) != 0) {
            end = at + 1;
            for (int i = offset; i < offset + length; i++) {
                boolean isLow = (bytes[i] & 0xFE) == 0;
                out[end] = 1;
                end += isLow ? 1 : 0;
                out[end++] = (byte) (isLow ? bytes[i] + 1 : bytes[i]);
            }
        }
        out[end] = 0;
        return end + 1;
    }
}
