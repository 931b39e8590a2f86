package dev.weir.connectors.write;

import dev.weir.api.batch.Batch;
import dev.weir.api.batch.Rejects;
import dev.weir.api.io.BatchWriter;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** How records become a file. */
public interface RecordFormat extends Serializable {
    /**
     * Starts a file.
     *
     * @param schema of the events' first slots, which are those that the file holds
     * @param memory about how many bytes it may hold on to
     */
    Writer open(Path file, Schema schema, long memory, Configuration configuration) throws IOException;

    /** Makes one file of several that have the same schema, and may use them up. */
    void join(List<Path> parts, Path whole, Configuration configuration) throws IOException;

    /** The least memory that one open file takes. */
    long leastMemory(Schema schema);

    /** The kinds of type whose digits after the point a file must fix. */
    default Set<Type.Kind> fixesDigitsOf() {
        return Set.of();
    }

    /** Writes one file. Finishing closes it. Closing it otherwise gives it up. */
    interface Writer extends BatchWriter, Closeable {
        /** How many bytes have reached the file so far. */
        long bytes() throws IOException;
    }

    /** A writer that knows the size of each record before it is in the file. */
    interface ExactWriter extends Writer {
        /** Writes the first records, as many as leave the finished file within a size and at least one to a file. It gives their number. */
        int writeWithin(long mostBytes, Batch batch, Rejects rejects) throws IOException;
    }
}
