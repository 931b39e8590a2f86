package dev.weir.metadata.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.store.RowKeys;
import dev.weir.store.Table;
import java.io.IOException;
import java.util.List;

/**
 * The entities of one term in one scope's index. It reads larger blocks of rows while they yield several candidates, and smaller ones
 * otherwise.
 */
final class Postings implements Candidates {
    private static final int FEWEST_ROWS = 32;
    private static final int MOST_ROWS = 2048;

    private final Table index;
    private final byte[] prefix;
    private List<Table.Row> rows = List.of();
    private int position;
    private int size = 128;
    private int answers;
    private boolean ended;
    private String found = "";

    Postings(Table index, String namespace, String term) {
        this.index = index;
        this.prefix = RowKeys.of(namespace, term);
    }

    /** The entity in the key of an index row, which lies before the write id. */
    static String entityOf(Table.Row row) {
        String key = new String(row.key(), ISO_8859_1);
        int end = key.lastIndexOf('\0', key.length() - 2);
        return key.substring(key.lastIndexOf('\0', end - 1) + 1, end);
    }

    @Override
    public String seek(String from) throws IOException {
        while (found.compareTo(from) < 0) {
            if (position < rows.size()) {
                found = entityOf(rows.get(position++));
                answers += found.compareTo(from) < 0 ? 0 : 1;
            } else if (ended) {
                found = END;
            } else {
                read(from);
            }
        }
        return found;
    }

    private void read(String from) throws IOException {
        if (!rows.isEmpty()) {
            size = answers < 3 ? Math.max(FEWEST_ROWS, size / 2) : Math.min(MOST_ROWS, size * 2);
        }
        rows = index.scan((new String(prefix, ISO_8859_1) + from).getBytes(ISO_8859_1), Table.after(prefix), size);
        ended = rows.size() < size;
        position = 0;
        answers = 0;
    }
}
