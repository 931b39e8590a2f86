package dev.weir.connectors.orc;

import static java.util.Objects.requireNonNull;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.connectors.typed.Calendars;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.batch.Vector;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.BinaryColumnStatistics;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.DateColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.RecordReader;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Reads the stripes whose midpoints lie in one byte range of an ORC file. */
final class OrcReader implements TypedFormat.Reader {
    private final org.apache.orc.Reader reader;
    private final long length;
    private final long start;
    private final long end;
    private final TypeDescription written;
    private final List<TypeDescription> fields;
    private BitSet used = new BitSet();
    private BitSet others = new BitSet();
    private int batchRows;
    private TypedFormat.Skipper skipper = (rows, ranges) -> false;
    private @Nullable List<StripeStatistics> statistics;
    private int stripe = -1;
    private long firstRow;
    private @Nullable Pass main;

    /** The pass over the columns that are needed only to show a rejected record. It is null until the stripe's first reject. */
    private @Nullable Pass spare;

    /** One pass of the library over some columns of the current stripe. */
    private final class Pass {
        final VectorizedRowBatch batch =
                written.createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, batchRows);
        final RecordReader rows;
        long batchStart = -1;

        Pass(BitSet columns) throws IOException {
            boolean[] included = new boolean[written.getMaximumId() + 1];
            included[0] = true;
            columns.stream()
                    .mapToObj(fields::get)
                    .forEach(field -> Arrays.fill(included, field.getId(), field.getMaximumId() + 1, true));
            rows = reader.rows(reader.options()
                    .range(reader.getStripes().get(stripe).getOffset(), 1)
                    .include(included)
                    .skipCorruptRecords(false));
        }

        int next() throws IOException {
            batchStart = rows.getRowNumber();
            return rows.nextBatch(batch) ? batch.size : 0;
        }
    }

    OrcReader(org.apache.orc.Reader reader, long length, long start, long end) {
        this.reader = reader;
        this.length = length;
        this.start = start;
        this.end = end;
        this.written = reader.getSchema();
        this.fields = isStruct() ? written.getChildren() : List.of(written);
    }

    private boolean isStruct() {
        return written.getCategory() == TypeDescription.Category.STRUCT;
    }

    @Override
    public Schema schema() {
        return isStruct() ? OrcDecoding.members(written) : Schema.of(new Field("value", OrcDecoding.type(written)));
    }

    @Override
    public void select(TypedFormat.Scan scan) throws IOException {
        requireEveryStripe(reader, length);
        used = scan.used();
        others = (BitSet) scan.needed().clone();
        others.andNot(used);
        long textBytes = Stream.of(reader.getStatistics())
                .mapToLong(column -> column instanceof StringColumnStatistics texts
                        ? texts.getSum()
                        : column instanceof BinaryColumnStatistics bytes ? bytes.getSum() : 0)
                .sum();
        long rowBytes = Math.max(1, textBytes / Math.max(1, reader.getNumberOfRows()));
        batchRows = (int) Math.max(1, Math.min(scan.batchRows(), Batch.MOST_BYTES / rowBytes));
        skipper = scan.skipper();
    }

    /** Checks that the footer's stripes do not overlap and add up to its row count. A footer has no checksum, and the library trusts it. */
    private static void requireEveryStripe(org.apache.orc.Reader reader, long length) throws IOException {
        long rows = 0;
        long end = 0;
        for (StripeInformation stripe : reader.getStripes()) {
            if (stripe.getOffset() < end || stripe.getOffset() >= length) {
                throw new IOException("a stripe lies within another, or past the end");
            }
            end = stripe.getOffset() + stripe.getLength();
            rows += stripe.getNumberOfRows();
        }
        if (rows != reader.getNumberOfRows()) {
            throw new IOException("its stripes have " + rows + " of its " + reader.getNumberOfRows() + " rows");
        }
    }

    @Override
    public int next() throws IOException {
        do {
            int count = main == null ? 0 : main.next();
            if (count > 0) {
                firstRow = requireNonNull(main).batchStart;
                return count;
            }
        } while (nextStripe());
        return 0;
    }

    /** Opens the split's next stripe that its statistics do not rule out, and says whether there is one. */
    private boolean nextStripe() throws IOException {
        closePasses();
        for (List<StripeInformation> stripes = reader.getStripes(); ++stripe < stripes.size(); ) {
            StripeInformation next = stripes.get(stripe);
            long middle = Math.min(length - 1, next.getOffset() + Math.max(0, next.getLength() / 2));
            if (start <= middle && middle < end && !skipper.skips(next.getNumberOfRows(), this::rangeOf)) {
                main = new Pass(used);
                return true;
            }
        }
        return false;
    }

    /**
     * Returns a column's range in the current stripe. Only the bounds of integers and dates are trusted, since old writers got those of
     * text, decimals and timestamps wrong.
     */
    private FieldRange rangeOf(int column) {
        try {
            statistics = statistics == null ? reader.getStripeStatistics() : statistics;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (statistics.size() != reader.getStripes().size()) {
            return FieldRange.UNKNOWN;
        }
        ColumnStatistics known =
                statistics.get(stripe).getColumnStatistics()[fields.get(column).getId()];
        boolean hasNulls =
                known.getNumberOfValues() < reader.getStripes().get(stripe).getNumberOfRows();
        if (known.getNumberOfValues() == 0) {
            return FieldRange.UNKNOWN;
        } else if (known instanceof IntegerColumnStatistics numbers
                && OrcDecoding.type(fields.get(column)).isExact()
                && numbers.getMinimum() <= numbers.getMaximum()) {
            return new FieldRange(numbers.getMinimum(), numbers.getMaximum(), hasNulls, true);
        } else if (known instanceof DateColumnStatistics dates
                && Calendars.FIRST_GREGORIAN_DAY.toEpochDay() <= dates.getMinimumDayOfEpoch()
                && dates.getMinimumDayOfEpoch() <= dates.getMaximumDayOfEpoch()) {
            return new FieldRange(
                    LocalDate.ofEpochDay(dates.getMinimumDayOfEpoch()),
                    LocalDate.ofEpochDay(dates.getMaximumDayOfEpoch()),
                    hasNulls,
                    true);
        }
        return FieldRange.UNKNOWN;
    }

    @Override
    public FieldRange range(int column) {
        return rangeOf(column);
    }

    private void closePasses() throws IOException {
        Closeable[] open = {main == null ? null : main.rows, spare == null ? null : spare.rows};
        main = null;
        spare = null;
        IOUtils.close(open);
    }

    @Override
    public Vector column(int column) throws IOException {
        int count = requireNonNull(main).batch.size;
        Pass pass = used.get(column) ? main : spareAt(count);
        return OrcVectors.decode(pass.batch.cols[column], count, fields.get(column));
    }

    private Pass spareAt(int count) throws IOException {
        spare = spare == null ? new Pass(others) : spare;
        if (spare.batchStart != firstRow) {
            if (spare.rows.getRowNumber() != firstRow) {
                spare.rows.seekToRow(firstRow);
            }
            if (spare.next() != count || spare.batchStart != firstRow) {
                throw new IOException("its columns have different numbers of rows");
            }
        }
        return spare;
    }

    @Override
    public void close() throws IOException {
        try (reader) {
            closePasses();
        }
    }

    @Override
    public long position() {
        return firstRow;
    }

    @Override
    public Map<List<String>, Integer> fieldIds() {
        Map<List<String>, Integer> ids = new HashMap<>();
        OrcDecoding.collectIds(written, List.of(), ids);
        return ids;
    }
}
