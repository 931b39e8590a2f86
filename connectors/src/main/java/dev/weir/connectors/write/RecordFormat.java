package dev.weir.connectors.write;

import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchWriter;
import dev.weir.values.batch.Rejects;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A file format that a sink can write records in. */
public interface RecordFormat extends Serializable {
    /**
     * Starts a file.
     *
     * @param schema the fields that the file holds, which are the first slots of each record
     * @param memory about how many bytes the writer may buffer
     */
    Writer open(Path file, Schema schema, long memory, Configuration configuration) throws IOException;

    /** Joins several files that have the same schema into one. The parts may be moved or deleted. */
    void join(List<Path> parts, Path whole, Configuration configuration) throws IOException;

    /** The least memory that one open file takes. */
    long leastMemory(Schema schema);

    /** Returns the kinds of type for which the format needs a fixed number of digits after the point. */
    default Set<Type.Kind> fixesDigitsOf() {
        return Set.of();
    }

    /** Writes one file. Finishing the writer also closes it. Closing it without finishing abandons the file. */
    interface Writer extends BatchWriter, Closeable {
        /** How many bytes have reached the file so far. */
        long bytes() throws IOException;
    }

    /** A writer that knows the size of each record before it is in the file. */
    interface ExactWriter extends Writer {
        /**
         * Writes as many of the batch's first records as keep the finished file within {@code mostBytes}, and returns their number. An
         * empty file always takes at least one.
         */
        int writeWithin(long mostBytes, Batch batch, Rejects rejects) throws IOException;
    }
}
