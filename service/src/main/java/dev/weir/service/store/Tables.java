package dev.weir.service.store;

import dev.weir.api.UserException;
import dev.weir.store.Store;
import dev.weir.store.Table;
import dev.weir.store.TableSpec;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;

/** Opens the service's tables when they are first needed, so that a command which needs none pays nothing for them. */
public final class Tables implements Closeable {
    private static final List<TableSpec> SPECS =
            List.of(new TableSpec("service", Duration.ZERO, false), new TableSpec("history", Duration.ZERO, false));

    private final Store store;
    private final Configuration configuration;
    private volatile List<Table> open = List.of();

    public Tables(Store store, Configuration configuration) {
        this.store = store;
        this.configuration = new Configuration(configuration);
    }

    /** @throws UserException if the configuration names no store */
    public static Store storeOf(Configuration configuration, java.nio.file.Path home) {
        try {
            return Store.of(configuration, home);
        } catch (IllegalArgumentException e) {
            throw new UserException(String.valueOf(e.getMessage()), e);
        }
    }

    /** What people have defined: namespaces, users, connections, apps and schedules. */
    public Rows definitions() {
        return new Rows(() -> open().get(0));
    }

    /** What has happened: runs, their logs, and the audit trail. */
    public Rows history() {
        return new Rows(() -> open().get(1));
    }

    private synchronized List<Table> open() throws IOException {
        if (open.isEmpty()) {
            open = store.open(SPECS, configuration);
        }
        return open;
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(open.toArray(Table[]::new));
    }
}
