package dev.weir.service.runs;

import dev.weir.service.catalog.Catalogs;
import dev.weir.service.history.RunStore;
import dev.weir.service.notify.Notifier;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;

/** Where a run is recorded and announced: in the history, in the catalog, and to its recipients. */
public record RunReporting(RunStore runs, Catalogs catalogs, Notifier notifier, Configuration configuration) {
    /** Returns how long a run may go without a lease renewal before it counts as abandoned. */
    public Duration leaseLength() {
        return Lease.length(configuration);
    }
}
