package dev.weir.store;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;

/** Where the tables are. It is a value, so it can be sent to a task. */
public interface Store extends Serializable {
    /** The property that chooses: {@code sqlite}, the default, or {@code hbase}. */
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

    /** Gets what a task on a secure cluster needs to {@link #attach}, as the current user. */
    default void addTokens(Credentials credentials, Configuration configuration) throws IOException {}

    /** Says which store this is. It is the same for two that have the same tables. */
    String address();

    /** Whether tasks on other machines can reach it. */
    boolean isShared();

    /**
     * The store that the configuration names.
     *
     * @param home where Weir keeps its own files
     * @throws IllegalArgumentException if it names none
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
