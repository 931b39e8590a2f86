package dev.weir.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;

/**
 * An HBase table with one value in each row. Each cell starts with a padding byte, because HBase's check-and-mutate treats an empty cell as
 * a missing one.
 */
final class HBaseTable implements Table {
    static final byte[] FAMILY = {'d'};

    private static final byte[] COLUMN = {'v'};

    /**
     * The column that identifies the compare-and-set call that wrote the row. The client resends a call whose response was lost, and the
     * resent call then fails against its own write. This column shows that the call in fact succeeded.
     */
    private static final byte[] WRITER = {'w'};

    private final Connection connection;
    private final TableName name;
    private final Duration expiry;

    HBaseTable(Connection connection, TableName name, Duration expiry) {
        this.connection = connection;
        this.name = name;
        this.expiry = expiry;
    }

    /** HBase's own table is cheap to make, and is not safe for several threads. */
    private org.apache.hadoop.hbase.client.Table open() throws IOException {
        return connection.getTable(name);
    }

    private static byte[] cell(byte[] value) {
        byte[] cell = new byte[value.length + 1];
        System.arraycopy(value, 0, cell, 1, value.length);
        return cell;
    }

    private static byte[] value(Result result) {
        byte[] cell = result.getValue(FAMILY, COLUMN);
        return Arrays.copyOfRange(cell, 1, cell.length);
    }

    private Put toPut(Row row) {
        Put put = new Put(row.key()).addColumn(FAMILY, COLUMN, cell(row.value()));
        return expiry.isZero() ? put : put.setTTL(expiry.toMillis());
    }

    @Override
    public List<Optional<byte[]>> get(List<byte[]> keys) throws IOException {
        try (org.apache.hadoop.hbase.client.Table table = open()) {
            return Stream.of(table.get(keys.stream()
                            .map(key -> new Get(key).addColumn(FAMILY, COLUMN))
                            .toList()))
                    .map(result -> result.isEmpty() ? Optional.<byte[]>empty() : Optional.of(value(result)))
                    .toList();
        }
    }

    @Override
    public void put(List<Row> rows) throws IOException {
        try (org.apache.hadoop.hbase.client.Table table = open()) {
            table.put(rows.stream().map(this::toPut).toList());
        }
    }

    @Override
    public void delete(List<byte[]> keys) throws IOException {
        if (keys.isEmpty()) {
            return;
        }
        try (org.apache.hadoop.hbase.client.Table table = open()) {
            table.delete(new ArrayList<>(keys.stream().map(Delete::new).toList()));
        }
        outlastTheMarker();
    }

    /**
     * Waits until the clock has passed a delete marker, which would hide any write with the same millisecond timestamp, even a later one.
     */
    private static void outlastTheMarker() throws IOException {
        try {
            Thread.sleep(2);
        } catch (InterruptedException e) {
            throw new java.io.InterruptedIOException("Interrupted after a delete");
        }
    }

    @Override
    public List<Row> scan(byte[] from, byte[] to, int limit) throws IOException {
        List<Row> rows = new ArrayList<>();
        if (limit == 0 || Arrays.compareUnsigned(from, to) >= 0) {
            return rows;
        }
        try (org.apache.hadoop.hbase.client.Table table = open();
                ResultScanner scanner = table.getScanner(new Scan()
                        .addColumn(FAMILY, COLUMN)
                        .withStartRow(from)
                        .withStopRow(to)
                        .setLimit(limit)
                        .setCaching(limit)
                        .setReadType(Scan.ReadType.PREAD))) {
            for (Result result = scanner.next(); result != null; result = scanner.next()) {
                rows.add(new Row(result.getRow(), value(result)));
            }
        }
        return rows;
    }

    @Override
    public boolean compareAndSet(byte[] key, Optional<byte[]> expected, Optional<byte[]> value) throws IOException {
        CheckAndMutate.Builder check = CheckAndMutate.newBuilder(key);
        check = expected.isPresent()
                ? check.ifEquals(FAMILY, COLUMN, cell(expected.get()))
                : check.ifNotExists(FAMILY, COLUMN);
        try (org.apache.hadoop.hbase.client.Table table = open()) {
            byte[] writer = UUID.randomUUID().toString().getBytes(UTF_8);
            boolean done = table.checkAndMutate(
                            value.isPresent()
                                    ? check.build(
                                            toPut(new Row(key, value.get())).addColumn(FAMILY, WRITER, writer))
                                    : check.build(new Delete(key)))
                    .isSuccess();
            if (value.isEmpty()) {
                outlastTheMarker();
            }
            return done
                    || (value.isPresent()
                            && Arrays.equals(
                                    writer,
                                    table.get(new Get(key).addColumn(FAMILY, WRITER))
                                            .getValue(FAMILY, WRITER)));
        }
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }
}
