package dev.weir.expressions.eval;

import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;

/** Loops over the bytes that stand for a {@link Condition}'s values. They have no branches, since the values are hard to predict. */
final class Truths {
    private Truths() {}

    static byte of(boolean truth) {
        return truth ? Condition.TRUE : Condition.FALSE;
    }

    /** The rows that have this value. */
    static Selection where(byte[] truths, Selection rows, byte wanted) {
        return matching(truths, rows, 1 << wanted);
    }

    /** The rows that have another value. */
    static Selection except(byte[] truths, Selection rows, byte unwanted) {
        return matching(truths, rows, ~(1 << unwanted));
    }

    private static Selection matching(byte[] truths, Selection rows, int wantedBits) {
        int[] all = rows.rows();
        int[] kept = new int[rows.count()];
        int found = 0;
        for (int i = 0; i < kept.length; i++) {
            kept[found] = all[i];
            found += (wantedBits >> truths[all[i]]) & 1;
        }
        return found == kept.length ? rows : new Selection(kept, found);
    }

    static void fill(byte[] truths, Selection rows, byte value) {
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            truths[all[i]] = value;
        }
    }

    /** Combines one more operand of {@code and} or {@code or} with the results so far, in rows whose result is not yet decided. */
    static void combine(byte[] results, byte[] operand, Selection rows, byte decisive) {
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            int row = all[i];
            int isNeutral = (1 << (decisive ^ 1) >> operand[row]) & 1;
            results[row] = (byte) (operand[row] ^ ((operand[row] ^ results[row]) & -isNeutral));
        }
    }

    static void negate(byte[] truths, Selection rows) {
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            truths[all[i]] ^= (byte) (1 - (truths[all[i]] >> 1));
        }
    }

    static Vector toVector(byte[] truths, Selection rows) {
        long[] values = new long[truths.length];
        byte[] nulls = new byte[truths.length];
        int seen = 0;
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            int row = all[i];
            values[row] = truths[row] & 1;
            nulls[row] = (byte) (truths[row] >> 1);
            seen |= truths[row];
        }
        return new LongVector(LongVector.Kind.BOOLEAN, values, seen < Condition.UNKNOWN ? null : nulls);
    }

    static byte[] fromVector(Vector vector, Selection rows, int size) {
        byte[] truths = new byte[size];
        int[] all = rows.rows();
        if (Vectors.flat(vector, rows, size) instanceof LongVector flat && flat.kind() == LongVector.Kind.BOOLEAN) {
            long[] values = flat.values();
            int mask = Vectors.mask(values.length);
            for (int i = 0; i < rows.count(); i++) {
                truths[all[i]] = flat.isNull(all[i] & mask) ? Condition.UNKNOWN : (byte) values[all[i] & mask];
            }
        } else {
            for (int i = 0; i < rows.count(); i++) {
                truths[all[i]] = vector.content(all[i]) instanceof Boolean truth ? of(truth) : Condition.UNKNOWN;
            }
        }
        return truths;
    }
}
