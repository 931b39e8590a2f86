package dev.weir.connectors.parquet;

import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Calendars;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.codec.ValueOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/**
 * Turns a row group's statistics into ranges of Weir's values, where they can be trusted. The library has already dropped the bounds that
 * old writers computed with the wrong sort order. The bounds of decimals stored as bytes are never used, since even more writers got them
 * wrong.
 */
final class ChunkRanges {
    private ChunkRanges() {}

    static FieldRange of(BlockMetaData group, Type field, Calendars calendars) {
        if (!field.isPrimitive() || field.isRepetition(Type.Repetition.REPEATED)) {
            return FieldRange.UNKNOWN;
        }
        ColumnPath path = ColumnPath.get(field.getName());
        for (ColumnChunkMetaData chunk : group.getColumns()) {
            if (!chunk.isEncrypted() && chunk.getPath().equals(path) && chunk.getStatistics() != null) {
                return of(chunk.getStatistics(), group.getRowCount(), field.asPrimitiveType(), calendars);
            }
        }
        return FieldRange.UNKNOWN;
    }

    static FieldRange of(Statistics<?> statistics, long rows, PrimitiveType field, Calendars calendars) {
        Primitive primitive = Primitive.of(field, calendars);
        if (primitive.type().is(dev.weir.api.schema.Type.Kind.ANY)) {
            // JSON has a null of its own, which the statistics count as a value.
            return FieldRange.UNKNOWN;
        }
        boolean mayHaveNulls = !statistics.isNumNullsSet() || statistics.getNumNulls() > 0;
        if (!statistics.hasNonNullValue()) {
            return new FieldRange(null, null, mayHaveNulls, statistics.getNumNulls() != rows);
        }
        List<Object> bounds = bounds(statistics.genericGetMin(), statistics.genericGetMax(), primitive);
        return bounds.isEmpty() || ValueOrder.compare(bounds.get(0), bounds.get(1)) > 0
                ? new FieldRange(null, null, mayHaveNulls, true)
                : new FieldRange(bounds.get(0), bounds.get(1), mayHaveNulls, true);
    }

    /** Returns a lower and an upper bound as Weir values, or an empty list if the statistics cannot be used. */
    private static List<Object> bounds(Object min, Object max, Primitive primitive) {
        Unboxed unboxed = primitive.unboxed();
        if (min instanceof Double least && !least.isNaN()) {
            // Writers leave NaN out of the bounds, but Weir sorts it above every number, so it must be the upper bound.
            return List.of(least, Double.NaN);
        } else if (min instanceof Binary least && max instanceof Binary most && primitive.isText()) {
            // A writer may have cut the greatest text short. This bound is above every text that starts with it.
            byte[] above = Arrays.copyOf(most.getBytes(), most.length() + 1);
            above[most.length()] = (byte) 0xFF;
            return List.of(new Text(least.getBytes(), 0, least.length()), new Text(above, 0, above.length));
        } else if (unboxed != null
                && min instanceof Number least
                && max instanceof Number most
                && unboxed.covers(least.longValue())
                && unboxed.covers(most.longValue())) {
            // Within this range the stored integers are in the order of their values, whatever their sign and calendar.
            return List.of(
                    primitive.fromLong().apply(least.longValue()),
                    primitive.fromLong().apply(most.longValue()));
        }
        return List.of();
    }
}
