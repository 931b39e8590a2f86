package dev.weir.connectors.write;

import dev.weir.api.UserException;
import dev.weir.api.codec.ByteWriter;
import dev.weir.connectors.input.Compression;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the one field of each record as a line. */
public final class LineFormat extends TextFormat {
    private static final long serialVersionUID = 1;

    public LineFormat(Compression compression) throws IOException {
        super("", "", "", compression);
    }

    @Override
    protected Function<Batch, RowWriter> records() {
        return batch -> {
            Vector column = batch.column(0);
            return (row, out) -> line(column.value(row), out);
        };
    }

    private static void line(@Nullable Object value, ByteWriter out) {
        int start = out.size();
        if (value != null) {
            TextWriter.write(value, out);
        }
        if (value == null || hasLineEnd(out.array(), start, out.size())) {
            throw new UserException(
                    "a line of text cannot hold " + Values.describe(value) + ". Write CSV or JSON Lines.");
        }
        out.writeByte('\n');
    }

    /** Whether the text has a line feed, or ends in a carriage return, which a reader would take for part of the line terminator. */
    private static boolean hasLineEnd(byte[] bytes, int start, int end) {
        boolean found = end > start && bytes[end - 1] == '\r';
        for (int i = start; i < end; i++) {
            found |= bytes[i] == '\n';
        }
        return found;
    }
}
