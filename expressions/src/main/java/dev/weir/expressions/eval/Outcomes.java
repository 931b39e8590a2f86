package dev.weir.expressions.eval;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What a comparison gives for each order of its operands, and the loops that compare whole vectors. A null gives an unknown. */
record Outcomes(boolean ifLess, boolean ifEqual, boolean ifGreater, Collation collation) {
    static Outcomes equal(Collation collation) {
        return new Outcomes(false, true, false, collation);
    }

    private byte of(int order) {
        return Truths.of(order < 0 ? ifLess : order == 0 ? ifEqual : ifGreater);
    }

    /** A new array of the outcomes for those of the rows that have no error. */
    byte[] compare(Vector left, Vector right, Evaluation run, Selection wanted) {
        Selection rows = run.survivors(wanted);
        byte[] truths = new byte[run.size()];
        if (right instanceof ConstantVector && left instanceof ConstantVector) {
            boxed(left, right, run, rows, truths);
        } else if (left instanceof DictionaryVector dictionary
                && right instanceof ConstantVector
                && dictionary.entryCount() <= rows.count() / 8) {
            byEntry(dictionary, right, run, rows, truths);
        } else if (!unboxed(
                Vectors.flat(left, rows, truths.length), Vectors.flat(right, rows, truths.length), rows, truths)) {
            boxed(left, right, run, rows, truths);
        }
        return truths;
    }

    private boolean unboxed(Vector left, Vector right, Selection rows, byte[] truths) {
        if (!(left instanceof FlatVector a && right instanceof FlatVector b)) {
            return false;
        }
        byte[] nulls = Vectors.nullsOfEither(a, b, rows, truths.length);
        Selection present = Vectors.present(nulls, rows);
        if (present.count() < rows.count()) {
            Truths.fill(truths, rows, Condition.UNKNOWN);
        }
        if (a instanceof LongVector x && b instanceof LongVector y) {
            int scale = Math.max(x.scale(), y.scale());
            return x.kind() == y.kind()
                    && longs(
                            ScaledLongs.atScale(x, scale, present),
                            ScaledLongs.atScale(y, scale, present),
                            present,
                            truths);
        } else if (a instanceof TextVector x && b instanceof TextVector y) {
            return collation.equals(Collation.PLAIN) && texts(x, y, present, truths);
        }
        return doubles(Vectors.doubles(a, present), Vectors.doubles(b, present), present, truths);
    }

    /**
     * Compares two arrays of longs, or returns false if either is null. The loop has no branches, since the outcomes are hard to predict.
     */
    private boolean longs(long @Nullable [] a, long @Nullable [] b, Selection rows, byte[] truths) {
        if (a == null || b == null) {
            return false;
        }
        int outcomes = of(0) | of(1) << 1 | of(-1) << 2;
        int maskA = Vectors.mask(a.length);
        int maskB = Vectors.mask(b.length);
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            long x = a[all[i] & maskA];
            long y = b[all[i] & maskB];
            long difference = x - y;
            long differs = (difference | -difference) >>> 63;
            long isLess = (difference ^ ((x ^ y) & (difference ^ x))) >>> 63;
            truths[all[i]] = (byte) ((outcomes >> (int) (differs + isLess)) & 1);
        }
        return true;
    }

    private boolean doubles(double @Nullable [] a, double @Nullable [] b, Selection rows, byte[] truths) {
        if (a == null || b == null) {
            return false;
        }
        int maskA = Vectors.mask(a.length);
        int maskB = Vectors.mask(b.length);
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            // Adding zero makes the two zeros equal.
            truths[all[i]] = of(Double.compare(a[all[i] & maskA] + 0.0, b[all[i] & maskB] + 0.0));
        }
        return true;
    }

    private boolean texts(TextVector a, TextVector b, Selection rows, byte[] truths) {
        int maskA = Vectors.mask(a.lengths().length);
        int maskB = Vectors.mask(b.lengths().length);
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            int x = all[i] & maskA;
            int y = all[i] & maskB;
            int order = ifLess == ifGreater && a.lengths()[x] != b.lengths()[y]
                    ? 1
                    : Arrays.compareUnsigned(
                            a.arrays()[x],
                            a.starts()[x],
                            a.starts()[x] + a.lengths()[x],
                            b.arrays()[y],
                            b.starts()[y],
                            b.starts()[y] + b.lengths()[y]);
            truths[all[i]] = of(order);
        }
        return true;
    }

    private void byEntry(DictionaryVector left, Vector constant, Evaluation run, Selection rows, byte[] truths) {
        byte[] known = new byte[left.entryCount()];
        Arrays.fill(known, (byte) -1);
        int[] ids = left.ids();
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            int row = all[i];
            byte truth = known[ids[row]];
            if (truth < 0) {
                truth = one(left, constant, row, run);
                known[ids[row]] = run.errors().has(row) ? -1 : truth;
            }
            truths[row] = truth;
        }
    }

    private void boxed(Vector left, Vector right, Evaluation run, Selection rows, byte[] truths) {
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            truths[all[i]] = one(left, right, all[i], run);
        }
    }

    private byte one(Vector left, Vector right, int row, Evaluation run) {
        Object a = left.content(row);
        Object b = right.content(row);
        try {
            return a == null || b == null ? Condition.UNKNOWN : of(collation.order(a, b));
        } catch (BadRecordException | UserException e) {
            run.errors().note(row, e);
            return Condition.UNKNOWN;
        }
    }
}
