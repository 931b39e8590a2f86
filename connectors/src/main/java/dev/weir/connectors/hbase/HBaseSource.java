package dev.weir.connectors.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.BadRecordException;
import dev.weir.api.event.Event;
import dev.weir.api.io.Authenticated;
import dev.weir.api.io.Source;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.token.ClientTokenUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * Scans a range of keys, region by region.
 *
 * @param stop the key before which to stop, or an empty array to scan to the table's end
 */
record HBaseSource(HBaseLayout layout, byte[] start, byte[] stop) implements Source, Authenticated {
    private static final int BATCH_ROWS = 1000;

    /** The size reported to the planner, large so that the table is never treated as small. Real region sizes need admin rights. */
    private static final long ASSUMED_BYTES = 1L << 30;

    private record Range(byte[] start, byte[] stop, long bytes, List<String> hosts) implements Split {}

    @Override
    public long bytes() {
        return ASSUMED_BYTES;
    }

    /** Each split starts where the one before it stops, so a region that divides meanwhile loses no row. */
    @Override
    public List<Split> splits(long splitBytes, Configuration configuration) throws IOException {
        List<Split> splits = new ArrayList<>();
        try (Connection connection = layout.connect(configuration);
                RegionLocator regions = connection.getRegionLocator(layout.name())) {
            for (byte[] from = start; stop.length == 0 || Arrays.compareUnsigned(from, stop) < 0; ) {
                HRegionLocation region = regions.getRegionLocation(from);
                byte[] end = region.getRegion().getEndKey();
                boolean last = end.length == 0 || (stop.length > 0 && Arrays.compareUnsigned(end, stop) >= 0);
                splits.add(new Range(
                        from, last ? stop : end, Math.min(splitBytes, 1L << 50), List.of(region.getHostname())));
                if (last) {
                    break;
                }
                from = end;
            }
        }
        return splits;
    }

    @Override
    public void addTokens(Credentials credentials, Configuration configuration) throws IOException {
        try (Connection connection = layout.connect(configuration)) {
            if (!User.isHBaseSecurityEnabled(connection.getConfiguration())) {
                return;
            }
            // HBase stores a token in a user's credentials. A throwaway user keeps it out of this process's own, where
            // it would still be
            // used after it expired.
            User holder = User.create(UserGroupInformation.createRemoteUser("weir"));
            ClientTokenUtil.obtainAndCacheToken(connection, holder);
            credentials.addAll(holder.getUGI().getCredentials());
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while HBase issued a token");
        }
    }

    @Override
    public String describe(String file, long offset, Configuration configuration) {
        return file;
    }

    @Override
    public SplitReader open(Split split, TaskContext task, Configuration configuration) throws IOException {
        return new Reader(layout, (Range) split, task, layout.connect(configuration));
    }

    private static final class Reader implements SplitReader {
        private final HBaseLayout layout;
        private final Range range;
        private final TaskContext task;
        private final Connection connection;
        private @Nullable ResultScanner scanner;
        private byte[] key = {};
        private long bytes;

        Reader(HBaseLayout layout, Range range, TaskContext task, Connection connection) {
            this.layout = layout;
            this.range = range;
            this.task = task;
            this.connection = connection;
        }

        /** Builds a scan of the wanted columns plus each row's first cell, so that a row with none of the columns is still returned. */
        private Scan scan() {
            FilterList any = new FilterList(FilterList.Operator.MUST_PASS_ONE, new FirstKeyOnlyFilter());
            layout.columns().values().stream()
                    .map(HBaseLayout.Column::qualifier)
                    .distinct()
                    .forEach(name -> any.addFilter(
                            new QualifierFilter(CompareOperator.EQUAL, new BinaryComparator(name.getBytes(UTF_8)))));
            return new Scan()
                    .withStartRow(range.start())
                    .withStopRow(range.stop())
                    .setFilter(any)
                    .setCaching(BATCH_ROWS)
                    .setCacheBlocks(false);
        }

        @Override
        public boolean read(Output output) throws IOException {
            scanner = scanner == null ? connection.getTable(layout.name()).getScanner(scan()) : scanner;
            for (int i = 0; i < BATCH_ROWS; i++) {
                Result row = output.wantsRecords() ? scanner.next() : null;
                if (row == null) {
                    return false;
                }
                key = row.getRow();
                bytes += Result.getTotalSizeOfCells(row);
                readRow(row, output);
            }
            return true;
        }

        private void readRow(Result row, Output output) throws IOException {
            Schema schema = layout.fields();
            byte[] @Nullable [] cells = new byte[schema.size()][];
            cells[layout.key()] = key;
            layout.columns()
                    .forEach((slot, column) ->
                            cells[slot] = row.getValue(column.familyBytes(), column.qualifierBytes()));
            @Nullable Object[] values = new Object[cells.length];
            for (int slot = 0; slot < cells.length; slot++) {
                try {
                    values[slot] = cells[slot] == null
                            ? null
                            : layout.encoding()
                                    .decode(cells[slot], schema.field(slot).type(), layout.zone());
                } catch (BadRecordException e) {
                    Map<String, @Nullable Object> raw = new LinkedHashMap<>();
                    schema.names()
                            .forEach(name -> raw.put(
                                    name,
                                    cells[raw.size()] == null
                                            ? null
                                            : Text.of(Bytes.toStringBinary(cells[raw.size()]))));
                    output.reject(e.inField(schema.field(slot).name()), JsonWriter.toText(raw));
                    return;
                }
            }
            output.emit(new Event(schema.shape(), values, task.metadata()));
        }

        @Override
        public long bytesRead() {
            return Math.min(range.bytes(), bytes);
        }

        @Override
        public String file() {
            return layout.table() + " row " + Bytes.toStringBinary(key);
        }

        @Override
        public long offset() {
            return 0;
        }

        @Override
        public Serializable finding() {
            return true;
        }

        @Override
        public void close() throws IOException {
            try (connection) {
                if (scanner != null) {
                    scanner.close();
                }
            }
        }
    }
}
