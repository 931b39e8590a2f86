package dev.weir.service.access;

import dev.weir.etl.confinement.Confinement;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A namespace, which has its own catalog, apps, connections and history.
 *
 * @param folders the only folders that the pipelines of its users may read and write
 * @param retention how long its runs and its audit trail are kept
 * @param runAs the user that a server runs its pipelines as, or empty for the server's own
 * @param params the values of its pipelines' parameters of these names, unless a run or an instance sets them
 */
public record Namespace(String name, List<URI> folders, Duration retention, String runAs, Map<String, String> params) {
    /** Returns the folders that a pipeline is confined to, or empty for a trusted pipeline, which only the administrator has written. */
    public Optional<Confinement> bounds(boolean trusted) {
        return trusted ? Optional.empty() : Optional.of(new Confinement(folders));
    }
}
