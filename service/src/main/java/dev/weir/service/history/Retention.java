package dev.weir.service.history;

import dev.weir.service.access.Namespaces;
import java.io.IOException;
import java.time.Instant;
import java.util.stream.Stream;

/** Deletes the runs and audit events that are older than their namespace's retention period. */
public record Retention(Namespaces namespaces, RunStore runs, Audit audit) {
    private static final int BATCH = 1000;

    /** Deletes up to {@code most} expired runs and as many audit events, and returns whether there may be more. */
    public boolean trim(String namespace, int most) throws IOException {
        Instant oldest = Instant.now()
                .minus(namespaces
                        .get(namespace.equals(Audit.SERVER) ? Namespaces.DEFAULT : namespace)
                        .retention());
        return Math.max(runs.deleteBefore(namespace, oldest, most), audit.deleteBefore(namespace, oldest, most))
                == most;
    }

    public void sweep() throws IOException {
        for (String namespace : Stream.concat(namespaces.names().stream(), Stream.of(Audit.SERVER))
                .toList()) {
            for (boolean more = true; more; ) {
                more = trim(namespace, BATCH);
            }
        }
    }
}
