package dev.weir.values.batch;

import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Numbers;
import dev.weir.values.convert.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Builds a vector from values that are set row by row, in any order and each row once. It holds the values as primitives while they are all
 * of one kind, and boxes them all as soon as a value of another kind is set.
 */
public final class VectorBuilder {
    private static final long[] NO_LONGS = {};
    private static final double[] NO_DOUBLES = {};
    private static final int[] NO_INTS = {};
    private static final byte[][] NO_ARRAYS = {};
    private static final Object[] NO_OBJECTS = {};

    /** About 285,000 years, within which a timestamp's microseconds fit a long. */
    private static final long MOST_SECONDS = 9_000_000_000_000L;

    private final int size;
    private Form form = Form.EMPTY;
    private LongVector.Kind kind = LongVector.Kind.NUMBER;
    private int scale;
    private byte @Nullable [] ownScales;
    private byte @Nullable [] nulls;
    private long[] longs = NO_LONGS;
    private double[] doubles = NO_DOUBLES;
    private byte[][] arrays = NO_ARRAYS;
    private int[] starts = NO_INTS;
    private int[] lengths = NO_INTS;
    private @Nullable Object[] objects = NO_OBJECTS;

    private enum Form {
        EMPTY,
        NUMBERS,
        OTHER_LONGS,
        DOUBLES,
        TEXTS,
        OBJECTS
    }

    /** @param size one more than the greatest row that may be set */
    public VectorBuilder(int size) {
        this.size = size;
    }

    public void setNull(int row) {
        mark(row, FlatVector.NULL);
    }

    /** Marks a row whose record lacks the field. */
    public void setAbsent(int row) {
        mark(row, FlatVector.ABSENT);
    }

    private void mark(int row, byte mark) {
        if (form == Form.OBJECTS) {
            objects[row] = mark == FlatVector.ABSENT ? RawJson.ABSENT : null;
        } else {
            nulls = nulls == null ? new byte[size] : nulls;
            nulls[row] = mark;
        }
    }

    /** Sets a whole number or a decimal, by its digits and how many of them, from 0 to 18, follow the point. */
    public void setNumber(int row, long digits, int ownScale) {
        if (form == Form.NUMBERS && ownScale == scale) {
            longs[row] = digits;
            if (ownScales != null) {
                ownScales[row] = (byte) ownScale;
            }
        } else {
            setUnusualNumber(row, digits, ownScale);
        }
    }

    private void setUnusualNumber(int row, long digits, int ownScale) {
        if (form == Form.EMPTY) {
            form = Form.NUMBERS;
            longs = new long[size];
            scale = ownScale;
        }
        if (form == Form.NUMBERS && ownScale != scale && ownScales == null) {
            ownScales = new byte[size];
            Arrays.fill(ownScales, (byte) scale);
        }
        if (form == Form.NUMBERS
                && (ownScale <= scale || raiseScale(ownScale))
                && fitsTimes(digits, Numbers.powerOfTen(scale - ownScale))) {
            longs[row] = digits * Numbers.powerOfTen(scale - ownScale);
            if (ownScales != null) {
                ownScales[row] = (byte) ownScale;
            }
        } else {
            box(row, ownScale == 0 ? (Object) digits : BigDecimal.valueOf(digits, ownScale));
        }
    }

    private static boolean fitsTimes(long value, long factor) {
        return Math.multiplyHigh(value, factor) == (value * factor) >> 63;
    }

    /** Rescales the numbers set so far to a higher scale. If one of them would overflow a long, changes nothing and returns false. */
    private boolean raiseScale(int higher) {
        long factor = Numbers.powerOfTen(higher - scale);
        for (long value : longs) {
            if (!fitsTimes(value, factor)) {
                return false;
            }
        }
        for (int row = 0; row < size; row++) {
            longs[row] *= factor;
        }
        scale = higher;
        return true;
    }

    /** Sets a value that is encoded as its {@link LongVector.Kind} describes. A {@code NUMBER} is taken to be a whole number. */
    public void setLong(int row, LongVector.Kind ofKind, long value) {
        if (form == Form.OTHER_LONGS && ofKind == kind) {
            longs[row] = value;
        } else if (ofKind == LongVector.Kind.NUMBER) {
            setNumber(row, value, 0);
        } else if (form == Form.EMPTY) {
            form = Form.OTHER_LONGS;
            kind = ofKind;
            longs = new long[size];
            longs[row] = value;
        } else {
            box(row, new LongVector(ofKind, new long[] {value}, null).content(0));
        }
    }

    public void setDouble(int row, double value) {
        if (form == Form.EMPTY) {
            form = Form.DOUBLES;
            doubles = new double[size];
        }
        if (form == Form.DOUBLES) {
            doubles[row] = value;
        } else {
            box(row, value);
        }
    }

    /** Sets a text without copying its bytes, which must be valid UTF-8 and must never change. */
    public void setText(int row, byte[] array, int start, int length) {
        if (form == Form.EMPTY) {
            form = Form.TEXTS;
            arrays = new byte[size][];
            starts = new int[size];
            lengths = new int[size];
        }
        if (form == Form.TEXTS) {
            arrays[row] = array;
            starts[row] = start;
            lengths[row] = length;
        } else {
            box(row, new Text(array, start, length));
        }
    }

    /** Sets any content that an event's slot may have. */
    public void set(int row, @Nullable Object content) {
        if (form == Form.OBJECTS) {
            Values.requireContent(content);
            objects[row] = content;
        } else if (content instanceof Long whole) {
            setNumber(row, whole, 0);
        } else if (content instanceof Text text) {
            setText(row, text.bytes(), text.offset(), text.length());
        } else if (content == null) {
            setNull(row);
        } else if (content instanceof BigDecimal decimal && decimal.scale() > 0 && Numbers.isCompact(decimal)) {
            setNumber(row, Numbers.unscaled(decimal), decimal.scale());
        } else {
            setRare(row, content);
        }
    }

    private void setRare(int row, Object content) {
        if (content instanceof LocalDate date) {
            setLong(row, LongVector.Kind.DATE, date.toEpochDay());
        } else if (content instanceof Boolean truth) {
            setLong(row, LongVector.Kind.BOOLEAN, truth ? 1 : 0);
        } else if (content instanceof Double floating) {
            setDouble(row, floating);
        } else if (content instanceof LocalDateTime local) {
            setMoment(
                    row,
                    LongVector.Kind.TIMESTAMP,
                    local.toEpochSecond(ZoneOffset.UTC),
                    local.get(java.time.temporal.ChronoField.NANO_OF_SECOND));
        } else if (content instanceof Instant instant) {
            setMoment(row, LongVector.Kind.TIMESTAMPTZ, instant.getEpochSecond(), instant.getNano());
        } else if (content instanceof LocalTime time) {
            setLong(row, LongVector.Kind.TIME, time.toNanoOfDay());
        } else if (RawJson.isAbsent(content)) {
            setAbsent(row);
        } else {
            Values.requireContent(content);
            box(row, content);
        }
    }

    /** Sets a {@code TIMESTAMP} or a {@code TIMESTAMPTZ}, given as seconds and nanoseconds since the start of 1970. */
    public void setMoment(int row, LongVector.Kind ofKind, long seconds, int nanos) {
        if (nanos % 1000 == 0 && Math.abs(seconds) < MOST_SECONDS) {
            setLong(row, ofKind, seconds * 1_000_000 + nanos / 1000);
        } else {
            box(
                    row,
                    ofKind == LongVector.Kind.TIMESTAMPTZ
                            ? Instant.ofEpochSecond(seconds, nanos)
                            : LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC));
        }
    }

    /** Copies the content of a row of another vector into a row of this one. */
    public void copy(int row, Vector from, int fromRow) {
        if (from instanceof LongVector source && !source.isNull(fromRow)) {
            if (source.kind() == LongVector.Kind.NUMBER) {
                setNumber(row, source.ownDigits(fromRow), source.ownScale(fromRow));
            } else {
                setLong(row, source.kind(), source.values()[fromRow]);
            }
        } else if (from instanceof TextVector source && !source.isNull(fromRow)) {
            setText(row, source.arrays()[fromRow], source.starts()[fromRow], source.lengths()[fromRow]);
        } else if (from instanceof DoubleVector source && !source.isNull(fromRow)) {
            setDouble(row, source.values()[fromRow]);
        } else if (from instanceof DictionaryVector source) {
            copy(row, source.entries(), source.ids()[fromRow]);
        } else {
            set(row, from.content(fromRow));
        }
    }

    private void box(int row, @Nullable Object content) {
        if (form != Form.OBJECTS) {
            Vector earlier = build();
            objects = new Object[size];
            for (int other = 0; other < size; other++) {
                // A row that has not been set has no array.
                boolean isUnset = form == Form.TEXTS && arrays[other] == null && !earlier.isNull(other);
                objects[other] = isUnset ? null : earlier.content(other);
            }
            form = Form.OBJECTS;
        }
        objects[row] = content;
    }

    /** Returns the finished vector. The builder must not be used afterwards. */
    public Vector build() {
        return switch (form) {
            case EMPTY -> onlyMarks();
            case NUMBERS -> new LongVector(longs, scale, ownScales, nulls);
            case OTHER_LONGS -> new LongVector(kind, longs, nulls);
            case DOUBLES -> new DoubleVector(doubles, nulls);
            case TEXTS -> new TextVector(arrays, starts, lengths, nulls);
            case OBJECTS -> new ObjectVector(objects);
        };
    }

    private Vector onlyMarks() {
        int seen = 0;
        for (int row = 0; nulls != null && row < size; row++) {
            seen |= nulls[row];
        }
        return switch (seen) {
            case 0, FlatVector.NULL -> ConstantVector.NULL;
            case FlatVector.ABSENT -> ConstantVector.ABSENT;
            default -> new LongVector(LongVector.Kind.NUMBER, new long[size], nulls);
        };
    }
}
