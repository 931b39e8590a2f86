package dev.weir.store;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** A table in one SQLite database, in WAL mode so that several processes can use it at once. */
final class SqliteTable implements Table {
    private static final int FORMAT = 1;
    private static final Duration BUSY = Duration.ofSeconds(30);

    private final Path file;
    private final Duration expiry;
    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();

    private interface Work<T> {
        T run() throws SQLException;
    }

    SqliteTable(Path file, Duration expiry) throws IOException {
        this.file = file;
        this.expiry = expiry;
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout((int) BUSY.toMillis());
        // Rows that expire need not outlast a power cut, and this spares a wait for the disk on each write.
        config.setSynchronous(
                expiry.isZero() ? SQLiteConfig.SynchronousMode.FULL : SQLiteConfig.SynchronousMode.NORMAL);
        // Rows hold users' records, which should not linger in the file once they are deleted.
        config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
        this.connection = attempt(() -> config.createConnection("jdbc:sqlite:" + file.toUri()));
        try {
            int format = attempt(this::format);
            if (format > FORMAT) {
                throw new IOException(file + " was written by a later version of Weir");
            } else if (format < FORMAT) {
                create();
            }
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    private int format() throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("pragma user_version")) {
            return result.next() ? result.getInt(1) : 0;
        }
    }

    private void create() throws IOException {
        attempt(() -> {
            // A change of journal mode does not wait for another process that is making the same change.
            for (long deadline = System.nanoTime() + BUSY.toNanos(); ; ) {
                try {
                    return execute("pragma journal_mode = wal");
                } catch (SQLException e) {
                    if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code || System.nanoTime() > deadline) {
                        throw e;
                    }
                }
            }
        });
        inTransaction(() -> {
            String table =
                    "create table if not exists entries (key blob primary key, value blob not null, expires integer not null)";
            // Rows that never expire consist mostly of their keys, which a table without row ids stores once instead of
            // twice.
            execute(expiry.isZero() ? table + " without rowid" : table);
            if (!expiry.isZero()) {
                execute("create index if not exists by_expiry on entries (expires)");
            }
            return execute("pragma user_version = " + FORMAT);
        });
    }

    /** Returns a cached prepared statement. Closing the connection closes the cached statements. */
    private PreparedStatement prepared(String sql) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        return statement;
    }

    private boolean execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql);
        }
    }

    private synchronized <T> T attempt(Work<T> work) throws IOException {
        try {
            return work.run();
        } catch (SQLException e) {
            // The driver may have closed a statement that failed.
            statements.clear();
            throw new IOException("Cannot use " + file + ": " + e.getMessage(), e);
        }
    }

    private <T> T inTransaction(Work<T> work) throws IOException {
        return attempt(() -> {
            execute("begin immediate");
            try {
                T result = work.run();
                execute("commit");
                return result;
            } catch (SQLException | RuntimeException e) {
                try {
                    execute("rollback");
                } catch (SQLException alreadyOver) {
                    e.addSuppressed(alreadyOver);
                }
                throw e;
            }
        });
    }

    @Override
    public List<Optional<byte[]>> get(List<byte[]> keys) throws IOException {
        return attempt(() -> {
            List<Optional<byte[]>> values = new ArrayList<>();
            for (byte[] key : keys) {
                values.add(read(key));
            }
            return values;
        });
    }

    private Optional<byte[]> read(byte[] key) throws SQLException {
        return select(key, Arrays.copyOf(key, key.length + 1), 1).stream()
                .findFirst()
                .map(Row::value);
    }

    @Override
    public List<Row> scan(byte[] from, byte[] to, int limit) throws IOException {
        return attempt(() -> select(from, to, limit));
    }

    private List<Row> select(byte[] from, byte[] to, int limit) throws SQLException {
        // The unary plus stops SQLite's query planner from using the index on expires.
        PreparedStatement select = prepared(
                "select key, value from entries where key >= ? and key < ? and +expires > ? order by key limit ?");
        select.setBytes(1, from);
        select.setBytes(2, to);
        select.setLong(3, System.currentTimeMillis());
        select.setInt(4, limit);
        List<Row> rows = new ArrayList<>();
        try (ResultSet result = select.executeQuery()) {
            while (result.next()) {
                rows.add(new Row(result.getBytes(1), Objects.requireNonNullElse(result.getBytes(2), new byte[0])));
            }
        }
        return rows;
    }

    @Override
    public void put(List<Row> rows) throws IOException {
        if (!rows.isEmpty()) {
            inTransaction(() -> write(rows));
        }
    }

    private int write(List<Row> rows) throws SQLException {
        long now = System.currentTimeMillis();
        try (PreparedStatement insert =
                connection.prepareStatement("insert or replace into entries values (?, ?, ?)")) {
            for (Row row : rows) {
                insert.setBytes(1, row.key());
                insert.setBytes(2, row.value());
                insert.setLong(3, expiry.isZero() ? Long.MAX_VALUE : now + expiry.toMillis());
                insert.executeUpdate();
            }
        }
        return rows.size();
    }

    @Override
    public void delete(List<byte[]> keys) throws IOException {
        if (!keys.isEmpty()) {
            inTransaction(() -> remove(keys));
        }
    }

    private int remove(List<byte[]> keys) throws SQLException {
        try (PreparedStatement delete = connection.prepareStatement("delete from entries where key = ?")) {
            for (byte[] key : keys) {
                delete.setBytes(1, key);
                delete.executeUpdate();
            }
        }
        return keys.size();
    }

    @Override
    public boolean compareAndSet(byte[] key, Optional<byte[]> expected, Optional<byte[]> value) throws IOException {
        return inTransaction(() -> {
            boolean same = Arrays.equals(read(key).orElse(null), expected.orElse(null));
            if (same && value.isPresent()) {
                write(List.of(new Row(key, value.get())));
            } else if (same) {
                remove(List.of(key));
            }
            return same;
        });
    }

    @Override
    public void purge() throws IOException {
        inTransaction(() -> {
            try (PreparedStatement purge = connection.prepareStatement("delete from entries where expires <= ?")) {
                purge.setLong(1, System.currentTimeMillis());
                return purge.executeUpdate();
            }
        });
    }

    @Override
    public void close() throws IOException {
        attempt(() -> {
            connection.close();
            return true;
        });
    }
}
