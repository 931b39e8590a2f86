package dev.weir.metadata.search;

import dev.weir.store.RowKeys;
import dev.weir.store.Table;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;

/**
 * The entities of all the terms that start with a prefix. The index stores them term by term, so they can be put in key order only once all
 * have been read. Until then every key is accepted as a candidate, and more of the range is read in proportion to the candidates that fail
 * to match. A common prefix causes few misses, and a rare one is soon read in full.
 */
final class PrefixRange implements Candidates {
    private static final int FIRST_ROWS = 256;

    /** Reading and judging an entity costs about as much as reading this many index rows. */
    private static final int ROWS_FOR_A_MISS = 50;

    private static final int MOST_ENTITIES = 1_000_000;

    private final Table index;
    private final byte[] to;
    private final TreeSet<String> entities = new TreeSet<>();
    private byte[] from;
    private int credit = FIRST_ROWS;
    private boolean whole;

    PrefixRange(Table index, String namespace, String prefix) {
        this.index = index;
        this.from = RowKeys.starting(namespace, prefix);
        this.to = Table.after(from);
    }

    @Override
    public String seek(String key) throws IOException {
        if (!whole && credit >= FIRST_ROWS && entities.size() < MOST_ENTITIES) {
            List<Table.Row> rows = index.scan(from, to, credit);
            rows.forEach(row -> entities.add(Postings.entityOf(row)));
            whole = rows.size() < credit;
            from = whole ? to : RowKeys.next(rows.get(rows.size() - 1).key());
            credit = 0;
        }
        return whole ? Objects.requireNonNullElse(entities.ceiling(key), END) : key;
    }

    @Override
    public void missed(int count) {
        credit = Math.min(credit + count * ROWS_FOR_A_MISS, 100_000);
    }
}
