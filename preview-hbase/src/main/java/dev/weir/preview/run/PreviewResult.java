package dev.weir.preview.run;

import dev.weir.preview.sample.Sample;
import dev.weir.preview.store.PreviewData;
import dev.weir.preview.store.PreviewId;
import dev.weir.preview.store.PreviewState;
import dev.weir.preview.store.PreviewStatus;
import java.util.Map;

/**
 * A preview that has ended.
 *
 * @param samples the samples that it ran on, by source
 * @param ranToItsEnd whether every job finished, as they do even after a reject that no stage handles
 */
public record PreviewResult(
        PreviewId id, PreviewState state, PreviewData data, Map<String, Sample> samples, boolean ranToItsEnd) {
    public boolean isCompleted() {
        return state.status().status() == PreviewStatus.Status.COMPLETED;
    }
}
