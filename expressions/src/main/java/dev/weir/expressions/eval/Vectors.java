package dev.weir.expressions.eval;

import dev.weir.api.schema.Type;
import dev.weir.api.value.RawJson;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Numbers;
import org.jspecify.annotations.Nullable;

/** Brings vectors to the forms that the loops over arrays take. */
public final class Vectors {
    /** A number of at most 15 digits is the shortest decimal of its nearest double, so either stands for the other. */
    private static final long DOUBLE_DIGITS_BOUND = Numbers.powerOfTen(15);

    private Vectors() {}

    /**
     * Returns whether the vector is known to have no absent field and no unparsed JSON in these rows. It returns false for a vector of
     * boxed values, so that the caller unboxes them once.
     */
    static boolean holdsOnlyValues(Vector vector, Selection rows) {
        int[] all = rows.rows();
        if (vector instanceof FlatVector flat) {
            byte[] nulls = flat.nulls();
            int seen = 0;
            for (int i = 0; nulls != null && i < rows.count(); i++) {
                seen |= nulls[all[i]];
            }
            return seen < FlatVector.ABSENT;
        } else if (vector instanceof DictionaryVector dictionary && dictionary.entries() instanceof FlatVector flat) {
            byte[] nulls = flat.nulls();
            if (nulls == null
                    || (dictionary.entryCount() < rows.count()
                            && holdsOnlyValues(flat, Selection.first(dictionary.entryCount())))) {
                return true;
            }
            int[] ids = dictionary.ids();
            int seen = 0;
            for (int i = 0; i < rows.count(); i++) {
                seen |= nulls[ids[all[i]]];
            }
            return seen < FlatVector.ABSENT;
        }
        return vector instanceof ConstantVector && !(vector.content(0) instanceof RawJson);
    }

    /**
     * The same values in arrays of primitives, if they are numbers, dates or the like. A constant gives a vector of one row, so a loop
     * reads the result through its {@link #mask}.
     */
    public static Vector flat(Vector vector, Selection rows, int size) {
        if (vector instanceof ConstantVector) {
            VectorBuilder one = new VectorBuilder(1);
            one.set(0, vector.content(0));
            return one.build() instanceof FlatVector flat ? flat : vector;
        } else if (!(vector instanceof DictionaryVector dictionary)) {
            return vector;
        } else if (dictionary.entries() instanceof LongVector entries) {
            long[] values = gather(entries.values(), dictionary.ids(), rows, size);
            byte[] nulls = gatherNulls(entries.nulls(), dictionary.ids(), rows, size);
            return entries.kind() == LongVector.Kind.NUMBER
                    ? new LongVector(
                            values, entries.scale(), gather(entries.ownScales(), dictionary.ids(), rows, size), nulls)
                    : new LongVector(entries.kind(), values, nulls);
        } else if (dictionary.entries() instanceof DoubleVector entries) {
            return new DoubleVector(
                    gather(entries.values(), dictionary.ids(), rows, size),
                    gatherNulls(entries.nulls(), dictionary.ids(), rows, size));
        }
        return vector;
    }

    /** With {@code row & mask} as the index, one loop reads both a column and a constant, which is an array of one. */
    public static int mask(int arrayLength) {
        return arrayLength == 1 ? 0 : -1;
    }

    private static long[] gather(long[] entries, int[] ids, Selection rows, int size) {
        long[] values = new long[size];
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            values[all[i]] = entries[ids[all[i]]];
        }
        return values;
    }

    private static double[] gather(double[] entries, int[] ids, Selection rows, int size) {
        double[] values = new double[size];
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            values[all[i]] = entries[ids[all[i]]];
        }
        return values;
    }

    private static byte @Nullable [] gather(byte @Nullable [] entries, int[] ids, Selection rows, int size) {
        if (entries == null) {
            return null;
        }
        byte[] values = new byte[size];
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            values[all[i]] = entries[ids[all[i]]];
        }
        return values;
    }

    private static byte @Nullable [] gatherNulls(byte @Nullable [] entries, int[] ids, Selection rows, int size) {
        int[] all = rows.rows();
        for (int i = 0; entries != null && i < rows.count(); i++) {
            if (entries[ids[all[i]]] != 0) {
                return gather(entries, ids, rows, size);
            }
        }
        return null;
    }

    /** The marks of the rows in which either vector is null. */
    public static byte @Nullable [] nullsOfEither(FlatVector left, FlatVector right, Selection rows, int size) {
        byte[] first = left.nulls();
        byte[] second = right.nulls();
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        byte[] nulls = new byte[size];
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            nulls[all[i]] = (byte) (first[all[i]] | second[all[i]]);
        }
        return nulls;
    }

    /** The rows that are not marked as null. */
    public static Selection present(byte @Nullable [] nulls, Selection rows) {
        return nulls == null ? rows : Truths.where(nulls, rows, (byte) 0);
    }

    public static boolean isNumbers(Vector vector) {
        return vector instanceof LongVector longs && longs.kind() == LongVector.Kind.NUMBER;
    }

    /**
     * Returns the numbers of a {@link #flat} vector as doubles, or null if it does not hold numbers or one has more digits than a double
     * holds.
     *
     * @param present the rows that are not null
     */
    public static double @Nullable [] doubles(Vector flat, Selection present) {
        if (flat instanceof DoubleVector doubles) {
            return doubles.values();
        } else if (!isNumbers(flat)) {
            return null;
        }
        long[] values = ((LongVector) flat).values();
        double divisor = (double) Numbers.powerOfTen(((LongVector) flat).scale());
        Selection rows = values.length == 1 ? Selection.first(1) : present;
        double[] doubles = new double[values.length];
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            doubles[all[i]] = values[all[i]] / divisor;
        }
        return isWithin(values, rows, -DOUBLE_DIGITS_BOUND, DOUBLE_DIGITS_BOUND) ? doubles : null;
    }

    /**
     * Converts doubles that have at most six decimal places, as prices do, to exact numbers of one scale. If any has more places or too
     * many digits, returns the doubles unchanged.
     *
     * @param present the rows that are not null
     */
    public static Vector exactIfFewPlaces(DoubleVector doubles, Selection present) {
        double[] values = doubles.values();
        long[] digits = new long[values.length];
        int[] rows = present.rows();
        for (int scale = 0; scale <= 6; scale += 2) {
            double factor = (double) Numbers.powerOfTen(scale);
            int i = 0;
            for (; i < present.count(); i++) {
                double whole = Math.rint(values[rows[i]] * factor);
                if (whole / factor != values[rows[i]] || Math.abs(whole) >= (double) DOUBLE_DIGITS_BOUND) {
                    break;
                }
                digits[rows[i]] = (long) whole;
            }
            if (i == present.count()) {
                return new LongVector(digits, scale, null, doubles.nulls());
            }
        }
        return doubles;
    }

    /** Returns whether the value in every given row is between {@code least} and {@code greatest}, inclusive. */
    public static boolean isWithin(long[] values, Selection rows, long least, long greatest) {
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            if (values[all[i]] < least || values[all[i]] > greatest) {
                return false;
            }
        }
        return true;
    }

    /** A type that holds all the values of a vector. */
    static Type typeOf(FlatVector vector) {
        if (!(vector instanceof LongVector longs)) {
            return vector instanceof TextVector ? Type.STRING : Type.DOUBLE;
        }
        return switch (longs.kind()) {
            case NUMBER -> longs.scale() == 0 ? Type.LONG : Type.DECIMAL;
            case BOOLEAN -> Type.BOOLEAN;
            case DATE -> Type.DATE;
            case TIME -> Type.TIME;
            case TIMESTAMP -> Type.TIMESTAMP;
            case TIMESTAMPTZ -> Type.TIMESTAMPTZ;
        };
    }
}
