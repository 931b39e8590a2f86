package dev.weir.lake.iceberg;

import dev.weir.api.UserException;
import dev.weir.lake.table.Failures;
import dev.weir.lake.table.Locations;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;

/** The place that records a table's current version: the table's own folder, or a catalog. */
public interface TableHome {
    /** The table as a message names it. */
    String name();

    Configuration configuration();

    Locations.Guard guard();

    Session open() throws IOException;

    /** An open connection to the table's home. The tables that it returns can commit until it is closed. */
    interface Session extends Closeable {
        /** The latest version, or nothing if there is no such table. */
        Optional<Table> load() throws IOException;

        /**
         * Starts a table, which exists once the transaction has committed.
         *
         * @param location the table's folder, or empty to let the home choose it
         */
        Transaction create(Schema schema, PartitionSpec spec, Map<String, String> properties, String location)
                throws IOException;

        /** @throws UserException if the table cannot be written safely */
        default void requireWritable() throws IOException {}

        @Override
        default void close() throws IOException {}
    }

    /** Work that uses an open session. */
    interface Work<T> {
        T run(Session session) throws IOException;
    }

    /** @param doing a verb for the message of a failure, such as "read" */
    default <T> T use(String doing, Work<T> work) throws IOException {
        return Failures.during(doing + " the table " + name(), () -> {
            try (Session session = open()) {
                return work.run(session);
            }
        });
    }

    /** @throws UserException if there is no such table */
    default Table require(Session session) throws IOException {
        return session.load().orElseThrow(() -> UserException.lacking("finds no table " + name() + "."));
    }
}
