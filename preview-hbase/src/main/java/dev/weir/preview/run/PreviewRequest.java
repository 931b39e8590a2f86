package dev.weir.preview.run;

import dev.weir.api.UserException;
import dev.weir.etl.text.PipelineText;
import dev.weir.preview.sample.Sample;
import dev.weir.preview.sample.Sampler;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What to preview.
 *
 * @param limit the records sampled from each source
 * @param where for some sources, the condition that their samples meet
 * @param stage if given, only that stage and what feeds it run
 * @param inputs for some stages, a file of the records that replace what they would read or be fed
 * @param samples for some sources, samples that were taken before, so that the sources need not exist
 * @param captured the stages whose records are kept, or an empty set for all stages. The others are only counted
 * @param started the time that events are received at
 */
public record PreviewRequest(
        PipelineText text,
        Map<String, String> parameters,
        int limit,
        Map<String, String> where,
        Optional<String> stage,
        Map<String, String> inputs,
        Map<String, Sample> samples,
        Set<String> captured,
        boolean onCluster,
        Instant started) {
    public static final int DEFAULT_LIMIT = 100;

    /** @throws UserException if the limit is out of range */
    public PreviewRequest {
        if (limit < 1 || limit > Sampler.MAX_LIMIT) {
            throw new UserException("A preview's limit is from 1 to " + Sampler.MAX_LIMIT + ".");
        }
    }

    /** Returns a request to preview the whole pipeline locally, on the first records of each source. */
    public static PreviewRequest of(PipelineText text, Map<String, String> parameters) {
        return new PreviewRequest(
                text,
                parameters,
                DEFAULT_LIMIT,
                Map.of(),
                Optional.empty(),
                Map.of(),
                Map.of(),
                Set.of(),
                false,
                Instant.now().truncatedTo(ChronoUnit.MILLIS));
    }

    /** Returns a copy of this request with the given pipeline and samples. */
    public PreviewRequest with(PipelineText other, Map<String, Sample> taken) {
        return new PreviewRequest(other, parameters, limit, where, stage, inputs, taken, captured, onCluster, started);
    }

    /** Returns a copy of this request that runs only one stage and the stages that feed it. */
    public PreviewRequest endingAt(String last) {
        return new PreviewRequest(
                text, parameters, limit, where, Optional.of(last), inputs, samples, captured, onCluster, started);
    }
}
