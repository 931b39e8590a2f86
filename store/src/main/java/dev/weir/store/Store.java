package dev.weir.store;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;

/** The database that holds Weir's tables. A store is a serialisable value, so it can be sent to a task. */
public interface Store extends Serializable {
    /** The configuration key that selects the kind of store: {@code sqlite}, the default, or {@code hbase}. */
    String KEY = "weir.store";

    default Table open(TableSpec spec, Configuration configuration) throws IOException {
        return open(List.of(spec), configuration).get(0);
    }

    /** Opens tables that may share a connection, and so must be closed together. */
    List<Table> open(List<TableSpec> specs, Configuration configuration) throws IOException;

    /** Opens a table that {@link #open} has made, for a task, which should not have to administer the store. */
    default Table attach(TableSpec spec, Configuration configuration) throws IOException {
        return open(spec, configuration);
    }

    /** Adds the tokens that a task on a secure cluster needs in order to {@link #attach}. They are obtained as the current user. */
    default void addTokens(Credentials credentials, Configuration configuration) throws IOException {}

    /** Returns a text that identifies the store. Two stores with the same tables have the same address. */
    String address();

    /** Returns whether tasks on other machines can reach the store. */
    boolean isShared();

    /**
     * Returns the store that the configuration selects.
     *
     * @param home the folder where Weir keeps its own files
     * @throws IllegalArgumentException if {@link #KEY} has an unknown value
     */
    static Store of(Configuration configuration, Path home) {
        String kind = configuration.getTrimmed(KEY, "sqlite");
        return switch (kind) {
            case "sqlite" ->
                new SqliteStore(home.resolve("tables").toAbsolutePath().toString());
            case "hbase" -> HBaseStore.of(configuration);
            default -> throw new IllegalArgumentException(KEY + " is sqlite or hbase, not \"" + kind + "\".");
        };
    }

    /** Puts SQLite's native library where {@code org.sqlite.lib.path} can name it, so that a process need not unpack it. */
    static void unpackSqlite(Path folder) throws IOException {
        SqliteStore.unpackLibrary(folder);
    }
}
