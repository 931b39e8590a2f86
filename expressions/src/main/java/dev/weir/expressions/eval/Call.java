package dev.weir.expressions.eval;

import dev.weir.api.schema.Type;
import dev.weir.api.value.RawJson;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.ObjectVector;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A function, a cast or any other {@link Operation} on the values of all its operands. It is applied once if those are constants, once
 * for each entry if the only other one is a dictionary, and otherwise row by row.
 */
public final class Call implements Node {
    private static final long serialVersionUID = 1;

    private final Operation operation;
    private final List<Node> operands;
    private transient @Nullable Memory memory;

    /** Cached results for the one argument that varies. They are valid for as long as the constant arguments stay the same. */
    private static final class Memory {
        final @Nullable Object[] constants;
        final int varying;
        final RecentResults recent = new RecentResults();

        @Nullable
        Vector entries;

        long rowsOfEntries;

        @Nullable
        EntryResults results;

        Memory(@Nullable Object[] constants, int varying) {
            this.constants = constants;
            this.varying = varying;
        }
    }

    private record EntryResults(Vector values, RowErrors errors) {}

    public Call(Operation operation, List<Node> operands) {
        this.operation = operation;
        this.operands = List.copyOf(operands);
    }

    public Operation operation() {
        return operation;
    }

    @Override
    public Type type() {
        return operation.type();
    }

    @Override
    public List<Node> children() {
        return operands;
    }

    @Override
    public boolean canFailItself() {
        return operation.canFail(operands);
    }

    @Override
    public Vector compute(Evaluation run, Selection wanted) {
        Vector[] arguments = new Vector[operands.size()];
        @Nullable Object[] constants = new Object[arguments.length];
        int varyingCount = 0;
        int varying = -1;
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = run.values(operands.get(i), wanted);
            if (arguments[i] instanceof ConstantVector constant) {
                constants[i] = constant.content(0);
            } else {
                varying = i;
                varyingCount++;
            }
        }
        Selection rows = run.survivors(wanted);
        if (rows.isEmpty()) {
            return ConstantVector.NULL;
        } else if (varyingCount == 0) {
            return run.once(rows, row -> operation.apply(constants));
        } else if (varyingCount > 1) {
            return byRow(arguments, constants, null, run, rows);
        }
        Memory known = memory;
        if (known == null || known.varying != varying || !areSame(known.constants, constants)) {
            known = new Memory(constants.clone(), varying);
            memory = known;
        }
        Vector byEntry = arguments[varying] instanceof DictionaryVector dictionary
                ? byEntry(arguments, dictionary, known, run, rows)
                : null;
        return byEntry != null ? byEntry : byRow(arguments, constants, known, run, rows);
    }

    /**
     * Returns whether the constant arguments are unchanged. Only simple values are compared with {@code equals}, because maps that differ
     * in their order are equal and yet print differently.
     */
    @SuppressWarnings("ReferenceEquality")
    private static boolean areSame(@Nullable Object[] earlier, @Nullable Object[] now) {
        for (int i = 0; i < now.length; i++) {
            Object value = now[i];
            if (value != earlier[i] && !(value != null && RecentResults.isSimple(value) && value.equals(earlier[i]))) {
                return false;
            }
        }
        return true;
    }

    /**
     * Applies the operation once to each dictionary entry. Returns null, so that the caller works row by row, until it has seen half as
     * many rows as the dictionary has entries, since a filter may leave few entries in use.
     */
    @SuppressWarnings("ReferenceEquality")
    private @Nullable Vector byEntry(
            Vector[] arguments, DictionaryVector dictionary, Memory known, Evaluation run, Selection rows) {
        if (known.entries != dictionary.entries()) {
            known.entries = dictionary.entries();
            known.rowsOfEntries = 0;
            known.results = null;
        }
        known.rowsOfEntries += rows.count();
        if (known.results == null && known.rowsOfEntries * 2 >= dictionary.entryCount()) {
            try {
                known.results = ofEntries(arguments, dictionary, known, run.batch());
            } catch (Evaluation.TooLarge e) {
                known.rowsOfEntries = Integer.MIN_VALUE;
            }
        }
        EntryResults results = known.results;
        if (results == null) {
            return null;
        }
        int[] ids = dictionary.ids();
        for (int i = 0; !results.errors.isEmpty() && i < rows.count(); i++) {
            RuntimeException error = results.errors.get(ids[rows.rows()[i]]);
            if (error != null) {
                run.errors().note(rows.rows()[i], error);
            }
        }
        return results.values instanceof ConstantVector
                ? results.values
                : new DictionaryVector(results.values, dictionary.entryCount(), ids);
    }

    /** Computes the result or the error of every dictionary entry. An entry's error is reported only when a row refers to that entry. */
    private EntryResults ofEntries(Vector[] arguments, DictionaryVector dictionary, Memory known, Batch batch) {
        Batch entries = new Batch(batch.shape(), dictionary.entryCount(), new Vector[0], batch.origins());
        Evaluation run = new Evaluation(entries, new RowErrors(entries), Map.of(), Batch.MOST_BYTES);
        Vector[] replaced = arguments.clone();
        replaced[known.varying] = Vectors.holdsOnlyValues(dictionary.entries(), entries.selection())
                        && !(dictionary.entries() instanceof ConstantVector)
                ? dictionary.entries()
                : new ObjectVector(valuesOf(dictionary));
        Vector values = byRow(replaced, known.constants.clone(), null, run, entries.selection());
        // Every entry of a dictionary may be read, so one that failed must hold something.
        return new EntryResults(
                run.errors().isEmpty()
                        ? values
                        : run.eachRow(
                                entries.selection(), entry -> run.errors().has(entry) ? null : values.content(entry)),
                run.errors());
    }

    /** Returns the dictionary's entries, with null in place of any {@link RawJson}. The selected rows refer only to plain values. */
    private static @Nullable Object[] valuesOf(DictionaryVector dictionary) {
        @Nullable Object[] values = new Object[dictionary.entryCount()];
        for (int entry = 0; entry < values.length; entry++) {
            Object content = dictionary.entries().content(entry);
            values[entry] = content instanceof RawJson ? null : content;
        }
        return values;
    }

    /** @param values the values of the constant arguments, with a free position for each of the other arguments */
    private Vector byRow(
            Vector[] arguments, @Nullable Object[] values, @Nullable Memory known, Evaluation run, Selection rows) {
        Vector unboxed = operation.applyToAll(arguments, rows, run.size());
        if (unboxed != null) {
            return unboxed;
        }
        RowByRow loop = new RowByRow(operation, arguments, values, run);
        Vector remembered =
                known == null ? null : known.recent.find(arguments[known.varying], loop::resultOf, run, rows);
        return remembered != null ? remembered : loop.resultsOf(rows);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Call call && operation.equals(call.operation) && operands.equals(call.operands);
    }

    @Override
    public int hashCode() {
        return Objects.hash(operation, operands);
    }
}
