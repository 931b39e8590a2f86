package dev.weir.connectors.parquet;

import dev.weir.values.batch.Vector;
import java.io.IOException;

/** Reads one top-level column of one row group. */
interface ChunkReader {
    /**
     * Reads {@code count} rows.
     *
     * @param first the first row to read, counted within the group. It must come after the rows already read, and any rows in between are
     *     skipped
     */
    Vector read(long first, int count) throws IOException;
}
