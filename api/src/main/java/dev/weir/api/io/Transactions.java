package dev.weir.api.io;

import java.io.Closeable;
import java.io.IOException;

/** The open transactions of a run's sinks. Sinks that write to one database share one, and so commit together. */
public interface Transactions {
    /** One open transaction. Closing it before it has been committed rolls it back. */
    interface Transaction extends Closeable {
        /**
         * Throws if this transaction would fail to commit. It is called once every sink has done its work and before any transaction
         * commits.
         */
        default void check() throws IOException {}

        void commit() throws IOException;
    }

    /** Opens a transaction. */
    interface Opener<T extends Transaction> {
        T open() throws IOException;
    }

    /** Returns the transaction with this key. The first call for a key opens the transaction with the opener, and later calls share it. */
    <T extends Transaction> T join(Object key, Class<T> type, Opener<T> opener) throws IOException;
}
