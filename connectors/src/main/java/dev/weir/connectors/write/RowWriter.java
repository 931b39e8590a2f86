package dev.weir.connectors.write;

import dev.weir.api.codec.ByteWriter;
import dev.weir.values.batch.LongVector;
import dev.weir.values.convert.TextWriter;

/** Writes some part of any row of one batch as text: one cell, or the whole record. */
public interface RowWriter {
    void write(int row, ByteWriter out);

    /** Writes the values of a vector as {@link TextWriter} does, without boxing them. It must not be given a row that is null. */
    static RowWriter of(LongVector column) {
        long[] values = column.values();
        return switch (column.kind()) {
            case NUMBER -> (row, out) -> TextWriter.number(column.ownDigits(row), column.ownScale(row), out);
            case BOOLEAN -> (row, out) -> TextWriter.truth(values[row] != 0, out);
            case DATE -> (row, out) -> TextWriter.date(values[row], out);
            case TIME -> (row, out) -> TextWriter.time(values[row], out);
            case TIMESTAMP -> (row, out) -> TextWriter.timestamp(values[row], out);
            case TIMESTAMPTZ ->
                (row, out) -> {
                    TextWriter.timestamp(values[row], out);
                    out.writeByte('Z');
                };
        };
    }
}
