package dev.weir.values.codec;

import static dev.weir.values.batch.LongVector.MICROS;
import static java.util.Objects.requireNonNull;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.codec.Bytes;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Moments;
import dev.weir.values.convert.Numbers;
import dev.weir.values.convert.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a slot's content as a tag and a few bytes, and reads back exactly what was written. */
public final class ValueCodec {
    static final int NULL = 0;
    static final int ABSENT = 1;
    static final int FALSE = 2;
    static final int TRUE = 3;
    static final int LONG = 4;
    static final int TEXT = 5;
    private static final int BIG_DECIMAL = 6;
    static final int DOUBLE = 7;
    private static final int FLOAT = 8;
    static final int DATE = 9;
    private static final int TIME = 10;
    static final int TIMESTAMP = 11;
    static final int INSTANT = 12;
    private static final int BYTES = 13;
    private static final int ARRAY = 14;
    private static final int OBJECT = 15;
    private static final int JSON = 16;

    /** A compact decimal's tag is this plus its scale. */
    static final int DECIMAL = 32;

    static final long COMPACT = 1_000_000_000_000_000_000L;

    /** Dates within this many days of 1970 lie in the years 0 to 9999, for which the fast conversions are valid. */
    private static final long USUAL_DAYS = 700_000;

    /** The room that writing any value of a {@link FlatVector} needs, apart from the bytes of a text. */
    static final int ROOM = 20;

    private ValueCodec() {}

    public static void write(@Nullable Object content, ByteWriter out) {
        if (content instanceof Long whole) {
            out.writeByte(LONG);
            out.writeSigned(whole);
        } else if (content instanceof Text text) {
            out.writeByte(TEXT);
            out.writeChunk(text.bytes(), text.offset(), text.length());
        } else if (content instanceof BigDecimal decimal && Numbers.isCompact(decimal)) {
            out.writeByte(DECIMAL + decimal.scale());
            out.writeSigned(Numbers.unscaled(decimal));
        } else if (content instanceof LocalDate date) {
            out.writeByte(DATE);
            out.writeCount(packedDate(date.getYear(), date.getMonthValue(), date.getDayOfMonth()));
        } else if (content == null) {
            out.writeByte(NULL);
        } else {
            writeRare(content, out);
        }
    }

    /** Writes one row of a vector, without boxing the usual kinds of value. The bytes are the same as for the boxed value. */
    public static void write(Vector vector, int row, ByteWriter out) {
        if (vector instanceof DictionaryVector dictionary) {
            write(dictionary.entries(), dictionary.ids()[row], out);
        } else if (vector instanceof FlatVector flat) {
            int at = out.extend(
                    ROOM + (flat instanceof TextVector texts && !texts.isNull(row) ? texts.lengths()[row] : 0));
            out.truncate(put(flat, row, out.array(), at));
        } else {
            write(vector.content(row), out);
        }
    }

    /** Returns an encoder that writes the value of each selected row of a vector. */
    public static ColumnEncoder column(Vector vector, Selection selection) {
        Gathered gathered = Gathered.of(vector, selection);
        return gathered.values() instanceof FlatVector flat
                ? new ValueColumn(flat, gathered.rows())
                : new RowByRowColumn((record, out) -> write(gathered.values().content(gathered.rows()[record]), out));
    }

    /** Writes one row and returns the position after it. The array must have {@link #ROOM} bytes free, plus the length of a text. */
    static int put(FlatVector vector, int row, byte[] out, int at) {
        byte[] nulls = vector.nulls();
        if (nulls != null && nulls[row] != 0) {
            out[at] = (byte) (nulls[row] == FlatVector.ABSENT ? ABSENT : NULL);
            return at + 1;
        } else if (vector instanceof TextVector texts) {
            int length = texts.lengths()[row];
            int start = putTagged(TEXT, length, out, at);
            System.arraycopy(texts.arrays()[row], texts.starts()[row], out, start, length);
            return start + length;
        } else if (vector instanceof DoubleVector doubles) {
            out[at] = DOUBLE;
            return Bytes.putFixed(out, at + 1, Double.doubleToLongBits(doubles.values()[row]), Long.BYTES);
        }
        return putLong((LongVector) vector, row, out, at);
    }

    private static int putLong(LongVector longs, int row, byte[] out, int at) {
        long value = longs.ownDigits(row);
        LongVector.Kind kind = longs.kind();
        if (kind == LongVector.Kind.NUMBER && (longs.ownScale(row) == 0 || (-COMPACT < value && value < COMPACT))) {
            return putTagged(numberTag(longs.ownScale(row)), Bytes.folded(value), out, at);
        } else if (kind == LongVector.Kind.DATE && Math.abs(value) < USUAL_DAYS) {
            int digits = Moments.yearMonthDay((int) value);
            return putTagged(DATE, packedDate(digits / 10_000, digits / 100 % 100, digits % 100), out, at);
        } else if (kind == LongVector.Kind.TIMESTAMP || kind == LongVector.Kind.TIMESTAMPTZ) {
            int next = putTagged(
                    kind == LongVector.Kind.TIMESTAMP ? TIMESTAMP : INSTANT,
                    Bytes.folded(Math.floorDiv(value, MICROS)),
                    out,
                    at);
            return Bytes.putCount(out, next, Math.floorMod(value, MICROS) * 1000);
        } else if (kind == LongVector.Kind.BOOLEAN) {
            out[at] = (byte) (value == 0 ? FALSE : TRUE);
            return at + 1;
        }
        ByteWriter rare = new ByteWriter();
        write(longs.content(row), rare);
        System.arraycopy(rare.array(), 0, out, at, rare.size());
        return at + rare.size();
    }

    static int numberTag(int scale) {
        return scale == 0 ? LONG : DECIMAL + scale;
    }

    static int putTagged(int tag, long count, byte[] out, int at) {
        out[at] = (byte) tag;
        return Bytes.putCount(out, at + 1, count);
    }

    private static long packedDate(int year, int month, int day) {
        return Bytes.folded(year * 512L + month * 32L + day);
    }

    static long epochDay(long packed) {
        return packed >= 0 && packed >> 9 <= 9999
                ? Moments.daysSinceEpoch((int) (packed >> 9), (int) (packed >> 5) & 15, (int) packed & 31)
                : date(packed).toEpochDay();
    }

    private static LocalDate date(long packed) {
        return LocalDate.of((int) (packed >> 9), (int) (packed >> 5) & 15, (int) packed & 31);
    }

    private static void writeRare(Object content, ByteWriter out) {
        if (RawJson.isAbsent(content)) {
            out.writeByte(ABSENT);
        } else if (content instanceof RawJson raw) {
            out.writeByte(JSON);
            write(raw.json(), out);
        } else if (content instanceof Boolean truth) {
            out.writeByte(truth ? TRUE : FALSE);
        } else if (content instanceof Double floating) {
            out.writeByte(DOUBLE);
            out.writeFixed(Double.doubleToLongBits(floating), 8);
        } else if (content instanceof Float floating) {
            out.writeByte(FLOAT);
            out.writeFixed(Float.floatToIntBits(floating), 4);
        } else if (content instanceof BigDecimal decimal) {
            byte[] digits = decimal.unscaledValue().toByteArray();
            out.writeByte(BIG_DECIMAL);
            out.writeChunk(digits, 0, digits.length);
            out.writeSigned(decimal.scale());
        } else if (content instanceof LocalTime time) {
            out.writeByte(TIME);
            out.writeCount(time.toNanoOfDay());
        } else if (Moments.isMoment(content)) {
            Instant instant = Moments.instant(content, ZoneOffset.UTC);
            out.writeByte(content instanceof Instant ? INSTANT : TIMESTAMP);
            out.writeSigned(instant.getEpochSecond());
            out.writeCount(instant.getNano());
        } else if (content instanceof byte[] bytes) {
            out.writeByte(BYTES);
            out.writeChunk(bytes, 0, bytes.length);
        } else if (content instanceof List<?> elements) {
            out.writeByte(ARRAY);
            out.writeCount(elements.size());
            elements.forEach(element -> write(element, out));
        } else if (content instanceof Map<?, ?> members) {
            out.writeByte(OBJECT);
            out.writeCount(members.size());
            members.forEach((name, member) -> {
                write(Text.of(name.toString()), out);
                write(member, out);
            });
        } else {
            throw Values.foreign(content);
        }
    }

    /** Reads one slot's content. The result shares no bytes with the reader. */
    public static @Nullable Object read(ByteReader in) {
        int tag = in.readByte();
        if (tag == LONG) {
            return in.readSigned();
        } else if (tag >= DECIMAL) {
            return BigDecimal.valueOf(in.readSigned(), tag - DECIMAL);
        } else if (tag == TEXT) {
            byte[] bytes = in.readChunk();
            return new Text(bytes, 0, bytes.length);
        }
        return readRare(tag, in);
    }

    /** Reads a value into a row of a vector. A text shares the reader's array, which must then never change. */
    public static void read(ByteReader in, VectorBuilder into, int row) {
        int tag = in.readByte();
        if (tag == LONG) {
            into.setNumber(row, in.readSigned(), 0);
        } else if (tag > DECIMAL) {
            into.setNumber(row, in.readSigned(), tag - DECIMAL);
        } else if (tag == TEXT) {
            int length = (int) in.readCount();
            int start = in.position();
            in.skip(length);
            into.setText(row, in.array(), start, length);
        } else if (tag == DATE) {
            into.setLong(row, LongVector.Kind.DATE, epochDay(in.readSigned()));
        } else if (tag == DOUBLE) {
            into.setDouble(row, Double.longBitsToDouble(in.readFixed(Long.BYTES)));
        } else if (tag == TIMESTAMP || tag == INSTANT) {
            into.setMoment(
                    row,
                    tag == INSTANT ? LongVector.Kind.TIMESTAMPTZ : LongVector.Kind.TIMESTAMP,
                    in.readSigned(),
                    (int) in.readCount());
        } else {
            into.set(row, tag == DECIMAL ? BigDecimal.valueOf(in.readSigned()) : readRare(tag, in));
        }
    }

    /**
     * Reads one value at each of some positions, and moves each position past its value. Texts share the array, which must not change
     * while they are in use.
     */
    public static Vector read(byte[] bytes, int[] positions, int count) {
        return ColumnDecoder.read(bytes, positions, count);
    }

    private static @Nullable Object readRare(int tag, ByteReader in) {
        return switch (tag) {
            case NULL -> null;
            case ABSENT -> RawJson.ABSENT;
            case FALSE -> false;
            case TRUE -> true;
            case JSON -> new RawJson((Text) requireNonNull(read(in)));
            case DOUBLE -> Double.longBitsToDouble(in.readFixed(8));
            case FLOAT -> Float.intBitsToFloat((int) in.readFixed(4));
            case BIG_DECIMAL -> new BigDecimal(new BigInteger(in.readChunk()), (int) in.readSigned());
            case DATE -> date(in.readSigned());
            case TIME -> LocalTime.ofNanoOfDay(in.readCount());
            case TIMESTAMP -> LocalDateTime.ofEpochSecond(in.readSigned(), (int) in.readCount(), ZoneOffset.UTC);
            case INSTANT -> Instant.ofEpochSecond(in.readSigned(), in.readCount());
            case BYTES -> in.readChunk();
            case ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                for (long left = in.readCount(); left > 0; left--) {
                    elements.add(read(in));
                }
                yield elements;
            }
            case OBJECT -> {
                Map<String, @Nullable Object> members = new LinkedHashMap<>();
                for (long left = in.readCount(); left > 0; left--) {
                    members.put(String.valueOf(read(in)), read(in));
                }
                yield members;
            }
            default -> throw new IllegalStateException("No value has the tag " + tag);
        };
    }
}
