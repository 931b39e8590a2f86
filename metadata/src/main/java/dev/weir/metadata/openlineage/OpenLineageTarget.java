package dev.weir.metadata.openlineage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.metadata.description.RunEntry;
import dev.weir.metadata.entity.EntityId;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineageClientUtils;
import io.openlineage.client.transports.HttpConfig;
import io.openlineage.client.transports.HttpTransport;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * A destination for OpenLineage events.
 *
 * @param address an http or https URL, or a local file to which each event is added as a line
 * @param apiKey the bearer token to send to a URL, or empty for none
 */
public record OpenLineageTarget(String address, String apiKey) {
    private static final int TIMEOUT_MILLIS = 10_000;

    /** What has become of a run. */
    public enum State {
        START,
        COMPLETE,
        FAIL,
        ABORT
    }

    /**
     * @param locations where each of the run's datasets lies
     * @param failure why it did not succeed, or empty
     */
    public void send(State state, RunEntry run, Map<EntityId, String> locations, String failure) throws IOException {
        OpenLineage.RunEvent event =
                new RunEvents(run, locations).event(OpenLineage.RunEvent.EventType.valueOf(state.name()), failure);
        if (!address.matches("(?is)https?://.*")) {
            // The library's own file transport only logs a failure.
            Path file = Path.of(address.replaceFirst("^file:(//)?", "")).toAbsolutePath();
            Files.createDirectories(file.getParent());
            try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
                out.write((OpenLineageClientUtils.toJson(event) + "\n").getBytes(UTF_8));
            }
            return;
        }
        HttpConfig http = new HttpConfig();
        http.setUrl(URI.create(address));
        http.setTimeoutInMillis(TIMEOUT_MILLIS);
        if (!apiKey.isEmpty()) {
            http.setHeaders(Map.of("Authorization", "Bearer " + apiKey));
        }
        try (HttpTransport transport = new HttpTransport(http)) {
            transport.emit(event);
        }
    }

    @Override
    public String toString() {
        return "OpenLineage";
    }
}
