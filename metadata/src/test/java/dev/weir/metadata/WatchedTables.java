package dev.weir.metadata;

import dev.weir.store.Table;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Counts the calls to some tables, and can make the process seem to die in the middle of one write. */
public final class WatchedTables {
    public int reads;
    public int writes;

    /** The write, from 0, at which it dies: before any of its rows, or after half of them or its compare-and-set. */
    public int crashAt = -1;

    public boolean partly;

    public static final class Crash extends Error {
        private static final long serialVersionUID = 1;
    }

    public List<Table> wrap(List<Table> tables) {
        return tables.stream().<Table>map(Watched::new).toList();
    }

    private boolean crashesNow() {
        if (writes++ == crashAt && !partly) {
            throw new Crash();
        }
        return writes - 1 == crashAt;
    }

    private final class Watched implements Table {
        private final Table table;

        Watched(Table table) {
            this.table = table;
        }

        @Override
        public List<Optional<byte[]>> get(List<byte[]> keys) throws IOException {
            reads += keys.size();
            return table.get(keys);
        }

        @Override
        public List<Row> scan(byte[] from, byte[] to, int limit) throws IOException {
            reads++;
            return table.scan(from, to, limit);
        }

        @Override
        public void put(List<Row> rows) throws IOException {
            if (!rows.isEmpty() && crashesNow()) {
                table.put(rows.subList(rows.size() / 2, rows.size()));
                throw new Crash();
            }
            table.put(rows);
        }

        @Override
        public void delete(List<byte[]> keys) throws IOException {
            if (!keys.isEmpty() && crashesNow()) {
                table.delete(keys.subList(keys.size() / 2, keys.size()));
                throw new Crash();
            }
            table.delete(keys);
        }

        @Override
        public boolean compareAndSet(byte[] key, Optional<byte[]> expected, Optional<byte[]> value) throws IOException {
            boolean crashes = crashesNow();
            boolean done = table.compareAndSet(key, expected, value);
            if (crashes) {
                throw new Crash();
            }
            return done;
        }

        @Override
        public void close() {}
    }
}
