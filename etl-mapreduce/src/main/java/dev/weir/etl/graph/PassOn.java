package dev.weir.etl.graph;

import dev.weir.api.batch.Batch;
import dev.weir.api.batch.BatchEmitter;
import dev.weir.api.batch.FieldRange;
import dev.weir.api.plugin.RangeFilter;
import dev.weir.api.plugin.Transform;
import java.io.IOException;
import java.util.function.IntFunction;

/**
 * Passes every record on unchanged. It is a {@link RangeFilter} so that a source can still skip blocks for the filters downstream of it.
 */
public record PassOn() implements Transform.OfBatches, RangeFilter {

    @Override
    public void transform(Batch input, BatchEmitter emitter) throws IOException {
        emitter.emit(input);
    }

    @Override
    public Verdict judge(IntFunction<FieldRange> ranges) {
        return Verdict.MAY_KEEP;
    }
}
