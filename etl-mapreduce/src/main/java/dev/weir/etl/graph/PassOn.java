package dev.weir.etl.graph;

import dev.weir.api.batch.Batch;
import dev.weir.api.batch.BatchEmitter;
import dev.weir.api.batch.FieldRange;
import dev.weir.api.plugin.RangeFilter;
import dev.weir.api.plugin.Transform;
import java.io.IOException;
import java.util.function.IntFunction;

/** Passes every record on as it is. A source may skip blocks for the filters behind it. */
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
