package dev.weir.transforms.order;

import static java.util.Objects.requireNonNull;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Type;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.table.FieldOrder;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.ColumnEncoder;
import dev.weir.values.codec.KeyCodec;
import dev.weir.values.codec.RowCodec;
import dev.weir.values.convert.Numbers;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Encodes records for a sorted shuffle in an {@link Ordering}. The shuffle key holds the terms that the user named, and the value holds the
 * record. The remaining terms are compared from the values, and only for records whose keys are equal.
 *
 * @param named how many of the ordering's first terms the user named
 * @param carried the slots that are sent through the shuffle
 */
public record RowOrder(Ordering ordering, int named, BitSet carried) implements Serializable {
    /**
     * The most tie-breaking fields that a shuffle key also holds. They settle most ties cheaply, and spread records with equal named terms
     * over the buckets.
     */
    private static final int TIE_FIELDS_IN_KEY = 2;

    /** Returns an order that sends every field through the shuffle. */
    public static RowOrder of(Ordering ordering, int named) {
        BitSet all = new BitSet();
        all.set(0, ordering.schema().size());
        return new RowOrder(ordering, named, all);
    }

    public RowOrder carrying(BitSet slots) {
        return new RowOrder(ordering, named, slots);
    }

    public boolean carriesAll() {
        return carried.cardinality() == ordering.schema().size();
    }

    /** The slots that hold the terms which the user named. */
    public BitSet namedSlots() {
        BitSet slots = new BitSet();
        ordering.terms().stream()
                .limit(named)
                .mapToInt(term -> term.field().slot())
                .filter(slot -> slot >= 0)
                .forEach(slots::set);
        return slots;
    }

    public RowCodec rows(TaskContext task) {
        return new RowCodec(carried, task.metadata());
    }

    public RowCodec.Decoder decoder(TaskContext task, int mostRows) {
        return rows(task).decoder(ordering.schema().shape(), mostRows);
    }

    /** Evaluates the terms that the user named. A row gets an error if one of them is JSON text with a number that is too large. */
    public Keys namedKeys(Batch batch, RowErrors errors) {
        return new Keys(ordering.terms().subList(0, named), batch, errors);
    }

    /** Whether a field may still be JSON text. */
    boolean mayBeJson(int slot) {
        Type type = ordering.schema().field(slot).type();
        return Stream.of(Type.Kind.ANY, Type.Kind.ARRAY, Type.Kind.MAP, Type.Kind.RECORD)
                .anyMatch(type::is);
    }

    /**
     * Fails the {@link TieGuess} if a record must be rejected while some fields are not carried, since a rejected record needs them all.
     */
    public void requireWholeRecords(RowErrors errors, TaskContext task) {
        if (!errors.isEmpty() && !carriesAll()) {
            TieGuess.fail(task);
        }
    }

    /** Rejects the rows that have an error, and gives the others. */
    public Batch accepted(Batch batch, RowErrors errors, Rejects rejects, TaskContext task) throws IOException {
        requireWholeRecords(errors, task);
        errors.report(batch, rejects, (from, to) -> {});
        return batch.select(errors.survivors(batch.selection()));
    }

    /** The part of the key that follows the named terms. */
    public Keys tieKeys(Batch batch) {
        return new Keys(
                ordering.terms().stream()
                        .skip(named)
                        .limit(TIE_FIELDS_IN_KEY)
                        .takeWhile(term -> carried.get(term.field().slot())
                                && !mayBeJson(term.field().slot()))
                        .toList(),
                batch,
                new RowErrors(batch));
    }

    /** Writes some terms for the rows of one batch. */
    public static final class Keys {
        private final Vector[] values;
        private final boolean[] descending;

        public Keys(List<Ordering.Term> terms, Batch batch, RowErrors errors) {
            values = new Vector[terms.size()];
            descending = new boolean[terms.size()];
            for (int i = 0; i < values.length; i++) {
                FieldRef field = terms.get(i).field();
                Vector column = Node.of(field).evaluate(batch, errors);
                values[i] = field.type().is(Type.Kind.DOUBLE)
                        ? asLongs(column, errors.survivors(batch.selection()), batch.size())
                        : column;
                descending[i] = terms.get(i).descending();
            }
        }

        /**
         * Converts doubles to longs that sort in the same order. A double's own key encoding needs its decimal digits, which are slow to
         * compute.
         */
        private static Vector asLongs(Vector doubles, Selection rows, int size) {
            long[] longs = new long[size];
            byte[] nulls = null;
            for (int i = 0; i < rows.count(); i++) {
                int row = rows.rows()[i];
                if (doubles.isNull(row)) {
                    nulls = nulls == null ? new byte[size] : nulls;
                    nulls[row] = FlatVector.NULL;
                    continue;
                }
                double value = doubles instanceof DoubleVector flat
                        ? flat.values()[row]
                        : Numbers.toDouble((Number) requireNonNull(doubles.value(row)));
                // Adding zero makes the two zeros equal. The bits of a negative double grow as it falls, and NaN's are
                // the greatest.
                long bits = Double.doubleToLongBits(value + 0.0);
                longs[row] = bits ^ ((bits >> 63) >>> 1);
            }
            return new LongVector(LongVector.Kind.NUMBER, longs, nulls);
        }

        Vector values(int term) {
            return values[term];
        }

        /** Returns an encoder for each term of the selected rows, in a list that the caller may add to. */
        public List<ColumnEncoder> columns(Selection rows) {
            List<ColumnEncoder> columns = new ArrayList<>();
            for (int i = 0; i < values.length; i++) {
                columns.add(KeyCodec.column(values[i], rows, descending[i]));
            }
            return columns;
        }

        public void write(int row, ByteWriter out) {
            for (int i = 0; i < values.length; i++) {
                KeyCodec.write(values[i], row, descending[i], out);
            }
        }
    }

    /**
     * Returns the comparator for the values of records whose keys are equal. It fails the {@link TieGuess} if the order could depend on a
     * field that was not shuffled.
     */
    public Comparator<ByteReader> tieBreaker(TaskContext task) {
        return new TieBreaker(carried.nextClearBit(0), !carriesAll(), task);
    }

    /** Compares field by field, and then by the records' bytes, which settles 1.0 against 1.00. */
    private static final class TieBreaker implements Comparator<ByteReader> {
        /** The number of fields before the first one that is not shuffled. */
        private final int fields;

        private final TaskContext task;
        private final FieldOrder byFields = new FieldOrder();
        private boolean isGuessing;

        TieBreaker(int fields, boolean isGuessing, TaskContext task) {
            this.fields = fields;
            this.isGuessing = isGuessing;
            this.task = task;
        }

        @Override
        public int compare(ByteReader row, ByteReader other) {
            int byBytes = row.compareRest(other);
            if (byBytes == 0) {
                return 0;
            }
            int byField = byFields.compare(row, other, fields);
            if (byField != 0) {
                return byField;
            }
            if (isGuessing) {
                isGuessing = false;
                TieGuess.fail(task);
            }
            return byBytes;
        }
    }
}
