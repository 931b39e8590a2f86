package dev.weir.expressions.eval;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Caches a call's results for recent values of its one varying argument, which helps with dates, codes and other values that repeat. The
 * cache is direct-mapped: each value has one place in the table, and evicts whatever was there. If the hit rate is low, the cache is
 * switched off for a while.
 */
final class RecentResults {
    private static final int INDEX_BITS = 14;
    private static final int MOST_RESULTS = 1 << (INDEX_BITS - 1);
    private static final int LONGEST_TEXT = 64;
    private static final int FEWEST_ROWS = 64;
    private static final int TRIAL_ROWS = 2 << INDEX_BITS;
    private static final int RESTING_ROWS = 64 * TRIAL_ROWS;

    /** Multiplying by it spreads neighbouring numbers evenly over the table. */
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private static final int TEXT_FORM = -1;
    private static final int UNFIT = -1;

    /** For each place, the argument, or the hash code of a text. */
    private long[] keys = {};

    /**
     * For each place, what distinguishes arguments with the same key: a long's kind and scales, {@link #TEXT_FORM}, or 1 for null. It is 0
     * if the place is free.
     */
    private int[] forms = {};

    private Text[] texts = {};

    /** For each place, the position of its result in {@link #results}. */
    private int[] ids = {};

    /** The distinct results, of which the first is null. */
    private final List<@Nullable Object> results = new ArrayList<>();

    private final Map<@Nullable Object, Integer> idsOfResults = new HashMap<>();

    /** The first {@link #entryCount} results as a vector. It stays the same object for as long as it can, for the sake of later stages. */
    private Vector entries = ConstantVector.NULL;

    private int entryCount;
    private long rowsSinceEntries;
    private int tried;
    private int missed;
    private int resting;

    /** Whether a value is small and holds on to nothing else. */
    static boolean isSimple(Object value) {
        return value instanceof Text text
                ? text.length() <= LONGEST_TEXT
                : value instanceof Number || value instanceof Boolean || value instanceof Temporal;
    }

    /** Returns the results for these rows, or null if using the cache is unlikely to save time. */
    @Nullable
    Vector find(Vector argument, IntFunction<@Nullable Object> resultOf, Evaluation run, Selection rows) {
        if (resting > 0 || rows.count() < FEWEST_ROWS) {
            resting = Math.max(0, resting - rows.count());
            return null;
        } else if (!(argument instanceof LongVector || argument instanceof TextVector)) {
            return null;
        } else if (!run.grantTable()) {
            clear(0);
            return null;
        } else if (keys.length == 0) {
            clear(1 << INDEX_BITS);
        }
        int[] found = new int[run.size()];
        boolean fits = argument instanceof LongVector longs
                ? findLongs(longs, resultOf, run, rows, found)
                : findTexts((TextVector) argument, resultOf, run, rows, found);
        Vector values = fits ? resultsOf(found, run, rows) : null;
        tried += rows.count();
        if (!fits || (tried >= TRIAL_ROWS && missed * 2 > tried)) {
            clear(0);
            resting = RESTING_ROWS;
        } else if (tried >= TRIAL_ROWS) {
            tried = 0;
            missed = 0;
        }
        return values;
    }

    private void clear(int places) {
        keys = new long[places];
        forms = new int[places];
        ids = new int[places];
        texts = new Text[places];
        results.clear();
        idsOfResults.clear();
        results.add(null);
        idsOfResults.put(null, 0);
        entries = ConstantVector.NULL;
        entryCount = 0;
        tried = 0;
        missed = 0;
    }

    private boolean findLongs(
            LongVector longs, IntFunction<@Nullable Object> resultOf, Evaluation run, Selection rows, int[] found) {
        long[] values = longs.values();
        int kind = (longs.kind().ordinal() + 1) << 16 | longs.scale() << 8;
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            int row = all[i];
            long key = longs.isNull(row) ? 0 : values[row];
            int form = longs.isNull(row) ? 1 : kind | longs.ownScale(row);
            int place = placeOf(key);
            if ((keys[place] != key || forms[place] != form) && !remember(key, form, row, resultOf, run)) {
                return false;
            }
            found[row] = ids[place];
        }
        return true;
    }

    private boolean findTexts(
            TextVector column, IntFunction<@Nullable Object> resultOf, Evaluation run, Selection rows, int[] found) {
        int[] all = rows.rows();
        for (int i = 0; i < rows.count(); i++) {
            int row = all[i];
            Text text = column.isNull(row)
                    ? Text.EMPTY
                    : new Text(column.arrays()[row], column.starts()[row], column.lengths()[row]);
            if (text.length() > LONGEST_TEXT) {
                return false;
            }
            long key = 0;
            for (int at = 0; at < text.length(); at++) {
                key = key * 31 + text.bytes()[text.offset() + at];
            }
            int form = column.isNull(row) ? 1 : TEXT_FORM;
            int place = placeOf(key);
            if (keys[place] != key || forms[place] != form || !text.equals(texts[place])) {
                if (!remember(key, form, row, resultOf, run)) {
                    return false;
                }
                texts[place] = text.compact();
            }
            found[row] = ids[place];
        }
        return true;
    }

    private static int placeOf(long key) {
        return (int) ((key * GOLDEN_RATIO) >>> (Long.SIZE - INDEX_BITS));
    }

    /** Computes a row's result and caches it, or leaves the place free if the row fails. Returns false if the result cannot be cached. */
    private boolean remember(long key, int form, int row, IntFunction<@Nullable Object> resultOf, Evaluation run) {
        int place = placeOf(key);
        missed++;
        keys[place] = key;
        try {
            ids[place] = idOf(resultOf.apply(row));
            forms[place] = form;
        } catch (BadRecordException | UserException e) {
            run.errors().note(row, e);
            ids[place] = 0;
            forms[place] = 0;
        }
        return ids[place] != UNFIT;
    }

    private int idOf(@Nullable Object result) {
        if (result != null && !isSimple(result)) {
            return UNFIT;
        }
        Integer known = idsOfResults.get(result);
        if (known != null || results.size() == MOST_RESULTS) {
            return known == null ? UNFIT : known;
        }
        Object kept = result instanceof Text slice ? slice.compact() : result;
        idsOfResults.put(kept, results.size());
        results.add(kept);
        return results.size() - 1;
    }

    /** Builds the vector of results. The dictionary's entries are rebuilt only after enough rows have been seen to justify the cost. */
    private Vector resultsOf(int[] found, Evaluation run, Selection rows) {
        rowsSinceEntries += rows.count();
        if (entryCount < results.size()) {
            if (rowsSinceEntries < 4L * results.size()) {
                return run.eachRow(rows, row -> results.get(found[row]));
            }
            entryCount = results.size();
            VectorBuilder all = new VectorBuilder(entryCount);
            for (int id = 0; id < entryCount; id++) {
                all.set(id, results.get(id));
            }
            entries = all.build();
            rowsSinceEntries = 0;
        }
        return entries instanceof ConstantVector
                ? entries
                : Vectors.flat(new DictionaryVector(entries, entryCount, found), rows, run.size());
    }
}
