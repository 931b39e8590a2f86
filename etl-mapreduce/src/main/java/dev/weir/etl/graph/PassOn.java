package dev.weir.etl.graph;

import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.BatchTransform;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.hints.RangeFilter;
import java.io.IOException;
import java.util.function.IntFunction;

/**
 * Passes every record on unchanged. It is a {@link RangeFilter} so that a source can still skip blocks for the filters downstream of it.
 */
public record PassOn() implements BatchTransform, RangeFilter {

    @Override
    public void transform(Batch input, BatchEmitter emitter) throws IOException {
        emitter.emit(input);
    }

    @Override
    public Verdict judge(IntFunction<FieldRange> ranges) {
        return Verdict.MAY_KEEP;
    }
}
