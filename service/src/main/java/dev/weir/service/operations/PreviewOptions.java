package dev.weir.service.operations;

import dev.weir.etl.text.PipelineText;
import dev.weir.preview.run.PreviewRequest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a caller chooses for a preview. {@link PreviewRequest} describes each option. */
public record PreviewOptions(
        int limit, Map<String, String> where, Optional<String> stage, Set<String> capture, boolean onCluster) {
    /** @param inputs by stage, the file of the records that are supplied to it */
    PreviewRequest request(PipelineText text, Map<String, String> params, Map<String, String> inputs) {
        return new PreviewRequest(
                text,
                params,
                limit,
                where,
                stage,
                inputs,
                Map.of(),
                capture,
                onCluster,
                Instant.now().truncatedTo(ChronoUnit.MILLIS));
    }
}
